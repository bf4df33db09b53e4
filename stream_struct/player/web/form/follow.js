/** @file Keeps the arriving field in view, gliding while playing, and notices the user scrolling. */

import { prefersStillness } from "../dom.js";

const MARGIN = 56;
const GLIDE = 0.22;
const SETTLE_MILLISECONDS = 600;
const SCROLL_KEYS = ["Home", "End", "PageUp", "PageDown", "ArrowUp", "ArrowDown"];

/**
 * @param {HTMLElement} scroller
 * @param {() => void} onLeave Called when the user begins to scroll.
 * @param {() => void} onReturn Called when they have scrolled on to the current field.
 */
export function createFollower(scroller, onLeave, onReturn) {
  let settleTimer = 0;
  /** @type {number | null} Where the scrolling that is under way began. */
  let began = null;

  /** @param {Event} event */
  function noteScrolling(event) {
    if (event instanceof KeyboardEvent && !SCROLL_KEYS.includes(event.key)) return;
    if (event.type === "pointerdown" && !isOnScrollBar(event)) return;
    const fits = scroller.scrollHeight <= scroller.clientHeight;
    if (fits || getComputedStyle(scroller).overflowY === "hidden") return;
    onLeave();
    began ??= scroller.scrollTop;
    clearTimeout(settleTimer);
    settleTimer = setTimeout(settle, SETTLE_MILLISECONDS);
  }
  for (const name of ["wheel", "touchmove", "pointerdown", "keydown"]) {
    scroller.addEventListener(name, noteScrolling, { passive: true });
  }

  /** @param {Event} event */
  function isOnScrollBar(event) {
    const { target, offsetX } = /** @type {PointerEvent} */ (event);
    return target === scroller && offsetX > scroller.clientWidth - MARGIN / 4;
  }

  function settle() {
    const wentBack = scroller.scrollTop < (began ?? 0);
    const atEnd = scroller.scrollTop + scroller.clientHeight > scroller.scrollHeight - MARGIN;
    const distance = distanceToCurrent();
    began = null;
    if (!wentBack && distance !== null && (atEnd || Math.abs(distance) <= MARGIN)) onReturn();
  }

  /** Return how far to scroll to have the current field in view, or `null` if none is drawn. */
  function distanceToCurrent() {
    const current = scroller.querySelector("[data-current]");
    if (!current) return null;
    const view = scroller.getBoundingClientRect();
    const { top, bottom: end } = current.getBoundingClientRect();
    const bottom = current.matches(".ss-group") ? Math.min(end, top + MARGIN / 2) : end;
    const below = bottom + MARGIN - view.bottom;
    return below > 0 ? below : Math.min(0, Math.max(top - MARGIN - view.top, below));
  }

  function firstInView() {
    const { top } = scroller.getBoundingClientRect();
    const fields = [...scroller.querySelectorAll(".ss-field")];
    return fields.find((field) => field.getBoundingClientRect().bottom > top);
  }

  return {
    /** @param {boolean} playing */
    follow(playing) {
      const distance = distanceToCurrent();
      if (distance === null) {
        if (!playing) scroller.scrollTop = 0;
        return;
      }
      const isNear = Math.abs(distance) < scroller.clientHeight / 2;
      scroller.scrollTop +=
        playing && isNear && !prefersStillness()
          ? Math.sign(distance) * Math.ceil(Math.abs(distance) * GLIDE)
          : distance;
    },

    /**
     * Change what is drawn without moving the field that is being watched, or read.
     * @param {() => void} redraw
     * @param {boolean} [reading]
     */
    steady(redraw, reading = false) {
      const anchor = reading ? firstInView() : scroller.querySelector("[data-current]");
      const before = anchor?.getBoundingClientRect().top ?? 0;
      redraw();
      if (anchor?.isConnected) scroller.scrollTop += anchor.getBoundingClientRect().top - before;
    },
  };
}
