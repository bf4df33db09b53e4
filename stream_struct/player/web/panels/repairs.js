/** @file The repairs that lenient reading made in a channel, each a way to its moment. */

import { button, changeDetector, el } from "../dom.js";

/** @import { Controls, View } from "../types.js" */

const MOST_LISTED = 200;

/**
 * @param {Controls} controls
 * @returns {View}
 */
export function createRepairList(controls) {
  const element = el("div", "repairs");
  element.role = "group";
  element.ariaLabel = "Repairs";
  const changed = changeDetector();
  return {
    element,
    draw({ channel }) {
      const { repairs } = channel;
      if (!changed(repairs)) return;
      element.hidden = !repairs.length;
      const buttons = repairs.slice(0, MOST_LISTED).map(({ kind, habit, offset, path }) => {
        const one = button("", () => controls.seek(channel.positionAfter(offset + 1)));
        one.append(el("b", "", kind), ` ${path}`);
        one.title = habit;
        return one;
      });
      const rest = "and more: stream-struct inspect --lenient lists them all.";
      element.replaceChildren("Mended:", ...buttons, repairs.length > MOST_LISTED ? rest : "");
    },
  };
}
