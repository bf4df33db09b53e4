/** @file Why the field at the cursor is shown or held, and the rule that applies. */

import { el, icon, setAttribute, setText } from "./dom.js";

/** @import { Moment, Policy, View } from "./types.js" */

const RULES = {
  finished: ["Finished field", "safe", true],
  string: ["String mid-arrival", "safe if it may grow", true],
  number: ["Number mid-arrival", "not safe", false],
  element: ["Finished array element", "safe", true],
  lastElement: ["Unfinished last element", "not safe", false],
  unstarted: ["Field not yet started", "not safe", false],
};

/** @typedef {keyof typeof RULES} Rule */

/**
 * @param {Moment} moment
 * @returns {[Rule | null, string]}
 */
function explain({ channel, length, offset, settings: { policy } }) {
  if (channel.fault && offset > channel.fault.offset) {
    return [null, "The text is not valid JSON from here on, so nothing more can be shown."];
  }
  const { open, finished, done } = channel.trace.cursor(length);
  const node = open.at(-1);
  if (done) return ["finished", "The document has ended, so every field is final."];
  if (!node) return ["unstarted", "The document has not begun, so there is nothing to show."];

  const element = open.find(({ parent }) => parent?.type === "array");
  if (element && policy === "stable") {
    return [
      "lastElement",
      `${name(element)} is held: stable waits for an array element to close, since until then it may still change.`,
    ];
  }
  if (node.type === "number")
    return ["number", explainNumber(name(node), node.textAt(length, policy), policy)];
  if (node.type === "string") {
    const rule = node === element ? "lastElement" : "string";
    if (policy === "stable")
      return [rule, `${name(node)} is held: stable waits for the closing quote.`];
    if (node.keptAt(length) !== length) {
      return [
        rule,
        `${name(node)} is shown without its last escape: half an escape, or half an emoji, is no character yet.`,
      ];
    }
    const caution =
      node === element
        ? "it is not a finished element, so do not act on it"
        : "more text can only be added to its end";
    return [rule, `${name(node)} is shown as it grows: ${caution}.`];
  }
  if (node.isField)
    return [
      "unstarted",
      `${name(node)} is held: true, false and null are values only when their last letter arrives.`,
    ];
  if (finished && node.type === "array") {
    return [
      "element",
      `${name(finished)} is shown: it has closed, and nothing later can change it.`,
    ];
  }
  if (finished && length <= finished.stop + 1) {
    return [
      "finished",
      `${name(finished)} is shown: it has ended, and nothing later can change it.`,
    ];
  }
  if (element === node && !finished) {
    return [
      "lastElement",
      `${name(node)} is shown while still empty: it is not a finished element, so do not act on it.`,
    ];
  }
  return [
    "unstarted",
    "The next field has no value yet. A key or a colon alone is dropped, not shown as null.",
  ];
}

/**
 * @param {string} subject
 * @param {string | null} text
 * @param {Policy} policy
 */
function explainNumber(subject, text, policy) {
  if (policy !== "eager")
    return `${subject} is held: one more digit would make it another number, so it waits for a delimiter.`;
  if (text === null)
    return `${subject} is not shown: a number that ends in a point, a sign or an exponent does not parse.`;
  return `${subject} is shown as ${text}, which may be wrong: one more character could change it.`;
}

/** @param {import("./trace.js").TraceNode} node */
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
    draw(moment) {
      const [rule, text] = explain(moment);
      setText(sentence, text);
      for (const row of rows)
        setAttribute(row, "aria-current", row.dataset.rule === rule && "true");
    },
  };
}
