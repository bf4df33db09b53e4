/** @file Keeps the arriving field in view, gliding while playing, and notices the user scrolling. */

import { prefersStillness } from "./dom.js";

const MARGIN = 56;
const GLIDE = 0.22;
const SETTLE_MILLISECONDS = 600;
const SCROLL_KEYS = ["Home", "End", "PageUp", "PageDown", "ArrowUp", "ArrowDown"];

/**
 * @param {HTMLElement} scroller
 * @param {() => void} onLeave Called when the user begins to scroll.
 * @param {() => void} onReturn Called when they stop with the current field in view.
 */
export function createFollower(scroller, onLeave, onReturn) {
  let settleTimer = 0;

  /** @param {Event} event */
  function noteScrolling(event) {
    if (event instanceof KeyboardEvent && !SCROLL_KEYS.includes(event.key)) return;
    if (event.type === "pointerdown" && event.target !== scroller) return; // not on the scroll bar
    onLeave();
    clearTimeout(settleTimer);
    settleTimer = setTimeout(settle, SETTLE_MILLISECONDS);
  }
  for (const name of ["wheel", "touchmove", "pointerdown", "keydown"]) {
    scroller.addEventListener(name, noteScrolling, { passive: true });
  }

  function settle() {
    const atEnd = scroller.scrollTop + scroller.clientHeight > scroller.scrollHeight - MARGIN;
    const distance = distanceToCurrent();
    if (distance !== null && (atEnd || Math.abs(distance) <= MARGIN)) onReturn();
  }

  /** Return how far to scroll to have the current field in view, or `null` if none is drawn. */
  function distanceToCurrent() {
    const current = scroller.querySelector("[data-current]");
    if (!current) return null;
    const view = scroller.getBoundingClientRect();
    const target = current.matches(".ss-group") ? current.children[0] : current;
    const { top, bottom } = target.getBoundingClientRect();
    const below = bottom + MARGIN - view.bottom;
    return below > 0 ? below : Math.min(0, Math.max(top - MARGIN - view.top, below));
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
     * Change what is drawn without moving the last field on screen.
     * @param {() => void} redraw
     */
    steady(redraw) {
      const anchor = scroller.querySelector("[data-current]");
      const before = anchor?.getBoundingClientRect().top ?? 0;
      redraw();
      if (anchor?.isConnected) scroller.scrollTop += anchor.getBoundingClientRect().top - before;
    },
  };
}
