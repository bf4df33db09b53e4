/** @file The raw text so far: its stable prefix and volatile tail, or what a repair does to it. */

import { countUpTo, lastUpTo } from "../data/search.js";
import { changeDetector, el, formatCount, setAttribute, setText } from "../dom.js";
import { createRepairList } from "./repairs.js";

/** @import { Channel } from "../data/timeline.js" */
/** @import { Controls, PlayerState, View } from "../types.js" */

const WINDOW = 1500;
const STRIDE = 500;
const LAX =
  "A string holds a raw line break or tab. JSON forbids that, but models write it, so the partial parser keeps it as text, like json.loads(strict=False).";
/** @type {Record<string, string>} */
const CLOSERS = { "{": "}", "[": "]", '"': '"', "'": "'" };

/**
 * A scrolling box of the channel's latest text, in labelled parts.
 * @param {string[]} parts
 * @param {Controls} controls
 */
function createText(parts, controls) {
  const spans = parts.map((part) => el("span", part));
  const added = el("span", "added");
  const element = el("div", "text pinned", el("div", "", ...spans, added));
  element.tabIndex = 0;
  const changed = changeDetector();
  /**
   * @param {PlayerState} state
   * @param {number[]} ends The channel offset where each part ends.
   * @param {string} addition
   */
  function draw({ channel, offset, scene }, ends, addition) {
    if (!changed(channel, offset, !scene.lesson, addition, ...ends)) return;
    let from = Math.max(0, Math.ceil((offset - WINDOW) / STRIDE) * STRIDE);
    setAttribute(element.children[0], "data-clipped", from > 0);
    spans.forEach((span, index) => {
      const to = Math.max(from, Math.min(ends[index], offset));
      const pieces = withRepairs(channel, from, to, controls);
      span.replaceChildren(...(scene.lesson ? pieces.flatMap(withLinesJoined) : pieces));
      from = to;
    });
    setText(added, addition);
  }
  return { element, draw };
}

/**
 * Return a stretch of text in which the character at each repair is marked.
 * @param {Channel} channel
 * @param {number} from
 * @param {number} to
 * @param {Controls} controls
 */
function withRepairs(channel, from, to, controls) {
  const [first, last] = [from, to].map((at) => countUpTo(channel.repairs, (r) => r.offset, at - 1));
  const parts = [];
  for (const { kind, habit, offset } of channel.repairs.slice(first, last)) {
    if (offset < from) continue; // a second repair at one character
    const mark = el("mark", "mended", channel.slice(offset, offset + 1));
    mark.title = `${kind}: ${habit}`;
    mark.addEventListener("pointerdown", () => controls.seek(channel.positionAfter(offset + 1)));
    parts.push(channel.slice(from, offset), mark);
    from = offset + 1;
  }
  return [...parts, channel.slice(from, to)];
}

/**
 * A lesson leaves the buffer room for only two lines, so each line break is drawn as a sign.
 * @param {string | HTMLElement} piece
 * @returns {(string | HTMLElement)[]}
 */
function withLinesJoined(piece) {
  if (typeof piece !== "string") return [piece];
  const parts = piece.split(/(\n[ \t]*)/);
  return parts.map((part, index) => (index % 2 ? el("span", "line-break", part) : part));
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
 * @param {PlayerState} state
 */
function extent({ channel, offset, length }) {
  const start = channel.start ?? offset;
  const fault = channel.faultAt(offset);
  return { start, end: Math.min(start + length, fault?.offset ?? Infinity), fault };
}

/**
 * Say what `json.loads` makes of the text in the buffer, and why if the partial parser differs.
 * @param {PlayerState} state
 * @returns {{ok: boolean | null, words: string, remark: string}}
 */
export function judge({ channel, offset, length }) {
  const fault = channel.faultAt(offset);
  if (fault) return { ok: false, words: fault.message, remark: "" };
  const verdict = lastUpTo(channel.verdicts, ([first]) => first, offset);
  if (!verdict) return { ok: null, words: "json.loads: no text yet", remark: "" };
  const [, last, error] = verdict;
  const near = offset > last ? ` (last measured at ${formatCount(last)})` : "";
  const words = `json.loads${near}: ${error ?? "parses"}`;
  const alone = error && length >= (channel.parsesAt ?? Infinity);
  const remark = alone ? "It takes the document alone, but not the text around it." : "";
  return { ok: !error, words, remark: length >= (channel.laxAt ?? Infinity) ? LAX : remark };
}

/**
 * Return how much of the document a repair keeps, and the values that it has to close.
 * @param {Channel} channel
 * @param {number} length
 */
export function repairAt(channel, length) {
  const [, , kept] = lastUpTo(channel.checkpoints, ([at]) => at, length) ?? [0, 0, -1];
  const unclosed = channel.trace
    .cursor(length)
    // The array around a run of documents begins with the first, and has no bracket of its own.
    .open.filter((node) => node.begin !== node.children[0]?.begin)
    .map((node) => ({ node, opener: channel.characters[(channel.start ?? 0) + node.begin - 1] }))
    .filter(({ opener }) => opener in CLOSERS);
  const closers = unclosed.map(({ opener }) => CLOSERS[opener]).reverse();
  return { kept: kept < 0 ? length : kept, unclosed, closers: closers.join("") };
}

/**
 * @param {Controls} controls
 * @returns {View & {legend: HTMLElement}}
 */
export function createBuffer(controls) {
  const text = createText(
    ["unmarked", "around", "prefix", "tail", "around", "fault", "around"],
    controls,
  );
  text.element.ariaLabel = "Buffer";
  const repairs = createRepairList(controls);
  const [words, remark] = [el("span"), el("span", "remark")];
  const verdict = el("p", "verdict", words, " ", remark);
  return {
    element: el("div", "pane", text.element, repairs.element, verdict),
    legend: legend([
      ["prefix", "stable prefix"],
      ["tail", "volatile tail"],
    ]),
    draw(state) {
      const { channel, offset, length } = state;
      const { start, end, fault } = extent(state);
      const settled = start + channel.trace.cursor(length).settled;
      const faultAt = fault?.offset ?? offset;
      const unmarked = state.limit === null ? 0 : offset; // "volatile" would be an answer
      text.draw(state, [unmarked, start, settled, end, faultAt, faultAt + 1, offset], "");
      repairs.draw(state);
      const said = judge(state);
      setText(words, said.words);
      setText(remark, said.remark);
      setAttribute(verdict, "data-ok", said.ok !== null && `${said.ok}`);
    },
  };
}

/**
 * @param {Controls} controls
 * @returns {View & {legend: HTMLElement}}
 */
export function createRepair(controls) {
  const text = createText(["around", "kept", "dropped", "around"], controls);
  text.element.ariaLabel = "Repaired buffer";
  const repairs = createRepairList(controls);
  const stack = el("p", "stack");
  const stackChanged = changeDetector();
  return {
    element: el("div", "pane", text.element, repairs.element, stack),
    legend: legend([
      ["dropped", "dropped"],
      ["added", "added"],
    ]),
    draw(state) {
      const { channel, offset, length } = state;
      const { start, end, fault } = extent(state);
      const { kept, unclosed, closers } = repairAt(channel, length);
      text.draw(state, [start, fault ? end : start + kept, end, offset], fault ? "" : closers);
      repairs.draw(state);

      const isLax = length >= (channel.laxAt ?? Infinity);
      if (!stackChanged(unclosed.at(-1)?.node, fault, isLax)) return;
      const levels = unclosed.map(({ node, opener }) =>
        el("span", "level", el("b", "", opener), levelName(node)),
      );
      const lead = levels.length ? "Still open:" : "Nothing is open.";
      const caveat = "But json.loads still rejects the raw line break or tab in a string.";
      if (fault) stack.replaceChildren(`Closing what is open cannot mend this. ${fault.message}`);
      else stack.replaceChildren(lead, ...levels, isLax ? el("span", "unsafe", caveat) : "");
    },
  };
}

/** @param {import("../data/trace.js").TraceNode} node */
function levelName({ parent, key }) {
  if (!parent) return "document";
  return parent.type === "array" ? `item ${Number(key) + 1}` : key;
}
