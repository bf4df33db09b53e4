/** @file The raw text so far: its stable prefix and volatile tail, or what a repair does to it. */

import { changeDetector, el, formatCount, setAttribute, setText } from "./dom.js";

/** @import { Moment, View } from "./types.js" */

const WINDOW = 1500;
const STRIDE = 500;
/** @type {Record<string, string>} */
const BRACKETS = { object: "{}", array: "[]", string: '""' };

/**
 * A scrolling box of the channel's latest text, in labelled parts.
 * @param {string[]} parts
 */
function createText(parts) {
  const spans = parts.map((part) => el("span", part));
  const added = el("span", "added");
  const element = el("div", "text pinned", el("div", "", ...spans, added));
  element.tabIndex = 0;
  const changed = changeDetector();
  /**
   * @param {Moment} moment
   * @param {number[]} ends The channel offset where each part ends.
   * @param {string} addition
   */
  function draw({ channel, offset }, ends, addition) {
    if (!changed(channel, offset, addition, ...ends)) return;
    let from = Math.max(0, Math.ceil((offset - WINDOW) / STRIDE) * STRIDE);
    setAttribute(element.children[0], "data-clipped", from > 0);
    spans.forEach((span, index) => {
      const to = Math.max(from, Math.min(ends[index], offset));
      setText(span, channel.slice(from, to));
      from = to;
    });
    setText(added, addition);
  }
  return { element, draw };
}

/** @param {[look: string, label: string][]} entries */
function legend(entries) {
  return el(
    "div",
    "legend",
    ...entries.map(([look, label]) => el("span", `sample-${look}`, label)),
  );
}

/**
 * Return where the document starts, where its readable part ends, and the fault if it has come.
 * @param {Moment} moment
 */
function extent({ channel, offset, length }) {
  const start = channel.trace.start ?? offset;
  const fault = channel.fault && offset > channel.fault.offset ? channel.fault : null;
  return { start, end: Math.min(start + length, fault?.offset ?? Infinity), fault };
}

/** @returns {View & {legend: HTMLElement}} */
export function createBuffer() {
  const text = createText(["around", "prefix", "tail", "around", "fault", "around"]);
  text.element.ariaLabel = "Buffer";
  const verdict = el("p", "verdict");
  return {
    element: el("div", "pane", text.element, verdict),
    legend: legend([
      ["prefix", "stable prefix"],
      ["tail", "volatile tail"],
    ]),
    draw(moment) {
      const { channel, offset, length, scene } = moment;
      const { start, end, fault } = extent(moment);
      const settled = start + channel.trace.cursor(length).settled;
      const faultAt = fault?.offset ?? offset;
      text.draw(moment, [start, settled, end, faultAt, faultAt + 1, offset], "");

      const said = channel.trace.verdictAt(length, scene.sampling.everyPrefixUpTo);
      const near =
        said && said.length !== length
          ? ` (nearest measured prefix, ${formatCount(said.length)})`
          : "";
      const words = said ? (said.error ?? "parses") : "no document text yet";
      setText(verdict, fault ? fault.message : `json.loads${near}: ${words}`);
      setAttribute(verdict, "data-ok", said && `${!said.error && !fault}`);
    },
  };
}

/** @returns {View & {legend: HTMLElement}} */
export function createRepair() {
  const text = createText(["around", "kept", "dropped", "around"]);
  text.element.ariaLabel = "Repaired buffer";
  const stack = el("p", "stack");
  const stackChanged = changeDetector();
  return {
    element: el("div", "pane", text.element, stack),
    legend: legend([
      ["dropped", "dropped"],
      ["added", "added"],
    ]),
    draw(moment) {
      const { channel, offset, length } = moment;
      const { start, end, fault } = extent(moment);
      const { open, settled } = channel.trace.cursor(length);
      const innermost = open.at(-1);
      const kept = (innermost?.isField ? innermost.keptAt(length) : null) ?? settled;
      const unclosed = fault ? [] : open.filter(({ type }) => type in BRACKETS);
      const closers = unclosed.map(({ type }) => BRACKETS[type][1]).reverse();
      text.draw(moment, [start, fault ? end : start + kept, end, offset], closers.join(""));

      if (!stackChanged(unclosed.at(-1), fault)) return;
      const levels = unclosed.map((node) =>
        el("span", "level", el("b", "", BRACKETS[node.type][0]), levelName(node)),
      );
      if (fault) stack.replaceChildren(`No repair can mend this. ${fault.message}`);
      else stack.replaceChildren(levels.length ? "Still open:" : "Nothing is open.", ...levels);
    },
  };
}

/** @param {import("./trace.js").TraceNode} node */
function levelName({ parent, key }) {
  if (!parent) return "document";
  return parent.type === "array" ? `item ${Number(key) + 1}` : key;
}
