/** @file The slider for the position. A finger that only scrolls the page past it does not seek. */

import { el, setAttribute } from "../dom.js";

const LEAST_DRAG_PIXELS = 8;

/** @param {(position: number) => void} seek */
export function createScrubber(seek) {
  const element = el("input", "range");
  Object.assign(element, { type: "range", min: "0", step: "1", ariaLabel: "Position" });
  let drawnPosition = 0;
  /**
   * A touch that may yet turn out to be a scroll. The browser moves the slider as soon as it lands.
   * @type {{x: number, y: number, position: number | null} | null}
   */
  let touch = null;

  function acceptTouch() {
    const position = touch?.position ?? null;
    touch = null;
    if (position !== null) seek(position);
  }

  element.addEventListener("input", () => {
    if (!touch) return seek(element.valueAsNumber);
    touch.position = element.valueAsNumber;
  });
  element.addEventListener("pointerdown", ({ pointerType, clientX, clientY }) => {
    touch = pointerType === "touch" ? { x: clientX, y: clientY, position: null } : null;
  });
  element.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!touch) return;
    const [across, down] = [Math.abs(clientX - touch.x), Math.abs(clientY - touch.y)];
    if (across > Math.max(down, LEAST_DRAG_PIXELS)) acceptTouch();
  });
  element.addEventListener("pointerup", acceptTouch);
  // The browser cancels the pointer when it starts to scroll.
  element.addEventListener("pointercancel", () => {
    touch = null;
    element.value = `${drawnPosition}`;
  });

  return {
    element,
    /**
     * @param {number} position
     * @param {number} size
     */
    draw(position, size) {
      drawnPosition = position;
      // Setting either repaints the page, even if it is the same, as it is between live patches.
      setAttribute(element, "max", `${size}`);
      if (element.valueAsNumber !== position) element.value = `${position}`;
      element.style.setProperty("--ss-done", `${(100 * position) / (size || 1)}%`);
    },
  };
}
