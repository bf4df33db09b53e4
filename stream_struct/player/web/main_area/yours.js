/** @file The form that the editor's parser fills, which stands beside the policy's. */

import { strokeOf } from "../chart/lines.js";
import { el, formatCount, setText } from "../dom.js";
import { createForm } from "../form/form.js";

/** @import { View } from "../types.js" */

export const YOURS = "yours";

/** @returns {View} */
export function createYours() {
  const form = createForm("single");
  const note = el("span", "footnote promise");
  const head = el("div", "card-head", el("h2", "card-title accent", YOURS), note);
  const element = el("section", "card yours", head, form.element);

  return {
    element,
    draw(state) {
      const { scores } = state.channel.way(YOURS).summary;
      const takenBack = scores?.character.takenBack ?? 0;
      setText(note, `${formatCount(takenBack)} taken back`);
      element.style.setProperty("--ss-accent", strokeOf(YOURS, state).color);
      form.draw(state, YOURS);
    },
  };
}
