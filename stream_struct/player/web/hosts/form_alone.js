/** @file The form and its ending in someone's own Streamlit page, as tall as its fields. */

import { Timeline } from "../data/timeline.js";
import { el } from "../dom.js";
import { createForm } from "../form/form.js";
import { createEnding } from "../main_area/ending.js";

/** @import { Policy } from "../types.js" */

/**
 * @param {Element} parent
 * @param {{policy: Policy}} options
 */
export function mountForm(parent, { policy }) {
  const timeline = new Timeline();
  const form = createForm("whole");
  const ending = createEnding();
  const root = parent.appendChild(el("div", "root alone", form.element, ending.element));
  let frame = 0;

  function draw() {
    frame = 0;
    const state = { ...timeline.at(timeline.size, null), seeks: 0, playing: false };
    form.draw(state, policy);
    ending.draw(state);
  }

  return {
    /** @param {string[]} patches */
    apply(...patches) {
      const isFirst = timeline.version === 0;
      for (const patch of patches) timeline.apply(patch);
      // The first are drawn at once, so that the form is never on the page without its fields.
      if (isFirst) draw();
      else frame ||= requestAnimationFrame(draw);
    },
    hasEnded: () => timeline.status.ending !== null,
    dispose() {
      cancelAnimationFrame(frame);
      root.remove();
    },
  };
}
