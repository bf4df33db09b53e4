/** @file The form alone as a Streamlit component, for `write_form`. */

import { mountForm } from "./form_alone.js";

/** @import { Policy } from "../types.js" */

/**
 * @typedef {object} Opening
 * @property {string} id
 * @property {Policy} policy
 * @property {string} patch The first.
 * @property {string} [rest] All the others as one, when a streamed form is drawn from history.
 */

/** @type {WeakMap<Element, ReturnType<typeof mount>>} */
const mounted = new WeakMap();

/**
 * Runs of patches come in any order, and more than once. Each patch is applied once, in its turn.
 * @param {HTMLElement} parent
 * @param {Opening} opening
 */
function mount(parent, { id, policy, patch, rest }) {
  const form = mountForm(parent, { policy });
  form.apply(patch, ...(rest ? [rest] : []));
  /** @type {string[]} */
  const patches = [];
  let applied = 0;
  /** @param {Event} event */
  const onRun = (event) => {
    const run = /** @type {CustomEvent} */ (event).detail;
    if (run.id !== id || rest) return;
    for (const [index, one] of run.patches.entries()) patches[run.first + index] = one;
    while (applied in patches) form.apply(patches[applied++]);
  };
  addEventListener("stream-struct-form-run", onRun);
  dispatchEvent(new Event("stream-struct-form-mounted"));
  return {
    hasEnded: form.hasEnded,
    unmount() {
      removeEventListener("stream-struct-form-run", onRun);
      mounted.delete(parent);
      form.dispose();
    },
  };
}

/**
 * Streamlit calls this again on each change of theme, and when a streamed form is first drawn from
 * history. The form then stays as it is, unless the rerun came before its last patch.
 * @param {{data: [Opening], parentElement: HTMLElement}} component
 */
export default function render({ data: [opening], parentElement }) {
  const earlier = mounted.get(parentElement);
  if (earlier && opening.rest && !earlier.hasEnded()) earlier.unmount();
  const form = mounted.get(parentElement) ?? mount(parentElement, opening);
  mounted.set(parentElement, form);
  return form.unmount;
}
