/** @file Why the field at the cursor is shown or held, and the rule that applies. */

import { countUpTo } from "../data/search.js";
import { el, icon, setAttribute, setText } from "../dom.js";

/** @import { TraceNode } from "../data/trace.js" */
/** @import { PlayerState, View } from "../types.js" */

const RULES = {
  finished: ["Finished field", "safe", true],
  string: ["String mid-arrival", "safe if it may grow", true],
  scalar: ["Number or literal mid-arrival", "not safe", false],
  element: ["Finished array element", "safe", true],
  lastElement: ["Unfinished last element", "not safe", false],
  unstarted: ["Field not yet started", "not safe", false],
};

const STOPS = {
  complete: "the stream ended here",
  truncated: "the stream was cut short here",
  refused: "the stream ended here in a refusal",
  error: "the stream failed here",
};

/**
 * Return the rule that applies, if one does, and a sentence.
 * @param {PlayerState} state
 * @returns {[rule: string | null, sentence: string]}
 */
export function explain({ timeline, channel, length, offset, ended, settings }) {
  const fault = channel.faultAt(offset);
  if (fault) return [null, `Reading stops here, so nothing more is shown. ${fault.message}`];
  const ending = ended ? timeline.status.ending : null;
  const index = countUpTo(channel.checkpoints, ([at]) => at, length) - 1;
  if (index < 0) return beforeDocument(channel, offset, ending !== null);

  const way = channel.way(settings.policy);
  const { open, done } = channel.trace.cursor(length);
  if (ending && !done) {
    const subject = way.held(length) ?? open[open.length - 1];
    const isShown = way.textAt(subject, length) !== null;
    const fate = isShown ? "What is shown of it is not the whole." : "It is never shown.";
    return [null, `${name(subject)} is cut off: ${STOPS[ending]}. ${fate}`];
  }
  if (ending && ending !== "complete") {
    return [null, `This document has ended, but ${STOPS[ending]}, so do not act on it.`];
  }
  const node = way.held(length) ?? channel.trace.nodes[channel.checkpoints[index][1]];
  const [rule, sentence] = timeline.constants.reasons[way.reasons[index]];
  const repeated = rule === "finished" || rule === "element" ? node.repeated : null;
  if (repeated) {
    const cause = `the key ${name(repeated)} is repeated later, and its last value counts`;
    return [null, `${name(node)} has ended, yet it is not final: ${cause}.`];
  }
  const words = { "{name}": name(node), "{text}": way.textAt(node, length) ?? "" };
  return [rule, sentence.replace(/{name}|{text}/g, (key) => words[/** @type {"{name}"} */ (key)])];
}

/**
 * @param {PlayerState["channel"]} channel
 * @param {number} offset
 * @param {boolean} ended
 * @returns {[string | null, string]}
 */
function beforeDocument({ kind, hasDocument }, offset, ended) {
  if (kind === "reasoning") {
    return [null, "Reasoning is shown as it arrives, and is never searched for the document."];
  }
  if (offset > 0 && !hasDocument) {
    return [null, "This is prose, not JSON: it is shown as it arrives, and nothing is held."];
  }
  if (ended) return [null, "The stream ended before the document began."];
  const prose = offset > 0 ? "The text before it is shown as prose." : "There is no field yet.";
  return ["unstarted", `The document has not begun. ${prose}`];
}

/** @param {TraceNode} node */
function name({ key, parent }) {
  if (!parent) return "The value";
  if (parent.type !== "array") return `“${key}”`;
  return `Item ${Number(key) + 1}${parent.parent?.type === "object" ? ` of “${parent.key}”` : ""}`;
}

/** @returns {View} */
export function createWhy() {
  const sentence = el("p", "reason");
  const rows = Object.entries(RULES).map(([rule, [situation, advice, safe]]) => {
    const cells = [
      el("span", "", `${situation}`),
      el("span", safe ? "safe" : "unsafe", icon(safe ? "final" : "cross"), `${advice}`),
    ];
    for (const cell of cells) cell.role = "cell";
    const row = el("div", "rule", ...cells);
    row.role = "row";
    row.dataset.rule = rule;
    return row;
  });
  const table = el("div", "rules", ...rows);
  table.role = "table";
  table.ariaLabel = "What is safe to render";
  return {
    element: el("div", "pane why", sentence, table),
    draw(state) {
      const [rule, text] = explain(state);
      setText(sentence, text);
      for (const row of rows)
        setAttribute(row, "aria-current", row.dataset.rule === rule && "true");
    },
  };
}
