/**
 * @file The player's keys, which work anywhere on the page.
 *
 * A control keeps the keys that it has a use for only if it is typed in, or was reached by Tab. One
 * that was merely clicked has done its job.
 */

/** @import { Controls } from "../settings.js" */

const TYPED_IN =
  "textarea, [contenteditable], [role=listbox], [role=combobox][aria-expanded=true], " +
  "input:not([type=range], [type=radio], [type=checkbox], [role=combobox])";
const USES_ARROWS = "input:not(.ss-range), select, [role=radio], [role=slider], [role=tab]";
const USES_SPACE = "input:not(.ss-range, [type=radio]:checked), select, button, summary, a";

/**
 * Listen until the signal aborts.
 * @param {Controls} controls
 * @param {() => {presenting: boolean, touring: boolean}} mode
 * @param {AbortSignal} signal
 */
export function listenToKeys(controls, mode, signal) {
  let clicked = false;

  /**
   * @param {KeyboardEvent} event
   * @param {Element} target
   * @returns {(() => void) | null}
   */
  function actionFor({ key, shiftKey }, target) {
    const { presenting, touring } = mode();
    /** @param {string} users */
    const isFree = (users) => clicked || !target.closest(users);
    const turn = { PageUp: -1, PageDown: 1 }[key];
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (turn && touring) return () => controls.turn(turn);
    if (step && isFree(USES_ARROWS))
      return () => controls.step(step, shiftKey ? "delta" : undefined);
    if (key === " " && isFree(USES_SPACE)) return controls.toggle;
    if (key === "Escape" && presenting) return () => controls.choose({ present: false });
    return null;
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const [target] = event.composedPath();
    if (event.key === "Tab") clicked = false;
    if (event.ctrlKey || event.metaKey || event.altKey || !(target instanceof HTMLElement)) return;
    if (target.closest(TYPED_IN) || document.querySelector("[role=dialog]")) return;
    const action = actionFor(event, target);
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    // A button would still act when Space is released, and would gain a focus ring.
    if (clicked && target.matches(USES_SPACE)) {
      target.blur();
      target.closest(/** @type {"div"} */ (".ss-root"))?.focus({ preventScroll: true });
    }
    action();
  }

  const early = { capture: true, signal }; // before a Streamlit widget can act on it
  document.addEventListener("keydown", onKey, early);
  document.addEventListener(
    "pointerdown",
    () => {
      clicked = true;
    },
    early,
  );
}
