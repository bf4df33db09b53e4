/** @file The middle of the player: the form beside the chart, or four forms side by side. */

import { createChart } from "../chart/chart.js";
import { el, setChildren, setText } from "../dom.js";
import { createForm } from "../form/form.js";
import { PROMISES } from "../transport/transport.js";
import { createCompare } from "./compare.js";
import { createEnding, describeTiming } from "./ending.js";
import { createYours, YOURS } from "./yours.js";

/** @import { Controls, PlayerState, View } from "../types.js" */

/** @param {PlayerState} state Say which parsers failed, since an empty form would not show why. */
function describeWarnings({ channel }) {
  const failed = [...channel.ways.values()].filter((way) => way.summary.warning);
  return failed.map((way) => `${way.name}: ${way.summary.warning}`).join("\n");
}

/**
 * @param {Controls} controls
 * @param {() => void} invalidate
 * @returns {View & {dispose: () => void, isReady: () => boolean}}
 */
export function createMainArea(controls, invalidate) {
  const form = createForm("single");
  const chart = createChart(controls, invalidate);
  const compare = createCompare(controls);
  const ending = createEnding(controls);
  const timing = el("span", "footnote timing");
  const [title, promise] = [el("h2", "card-title accent"), el("span", "footnote promise")];
  const card = el("section", "card", el("div", "card-head", title, promise), form.element);
  const yours = createYours();
  const single = el("div", "view single");
  const warnings = el("p", "way-warnings");
  const foot = el("div", "foot");
  const element = el("div", "middle");
  /** @type {PlayerState} */
  let shown;
  element.addEventListener("click", ({ target }) => {
    const mark = target instanceof Element && target.closest("[data-repair]");
    if (mark)
      controls.seek(shown.channel.positionAfter(Number(mark.getAttribute("data-repair")) + 1));
  });

  return {
    element,
    dispose: chart.dispose,
    isReady: chart.isReady,
    draw(state) {
      shown = state;
      const { policy, view } = state.settings;
      const comparing = view === "compare";
      setText(warnings, state.limit === null ? describeWarnings(state) : "");
      warnings.hidden = !warnings.textContent;
      setChildren(element, [comparing ? compare.element : single, warnings, foot]);
      setChildren(foot, [ending.element, comparing ? compare.counting : timing]);
      ending.draw(state);
      if (comparing) {
        compare.draw(state);
        return;
      }
      const hasYours = state.channel.ways.has(YOURS);
      setChildren(single, [...(hasYours ? [yours.element] : []), card, chart.element]);
      if (hasYours) yours.draw(state);
      setText(timing, state.limit === null ? describeTiming(state) : "");
      setText(title, policy);
      setText(promise, PROMISES[policy]);
      chart.draw(state);
      form.draw(state, policy);
    },
  };
}
