/** @file From the wire to the cursor: the chunk, the event in it, its delta, and each extractor's pick. */

import { countUpTo } from "../data/search.js";
import { changeDetector, el, formatCount, select, setChildren, setText } from "../dom.js";

/** @import { Timeline } from "../data/timeline.js" */
/** @import { View } from "../types.js" */

const ANY_PROVIDER = "stream_deltas";
const LONGEST_PICKED = 600;
const CUT_CHARACTER = /((?:\\x[89a-f][0-9a-f])+)/;

/** @param {string} title */
function column(title) {
  const note = el("span", "footnote");
  const head = el("div", "wire-head", el("b", "", title), note);
  const body = el("div", "text");
  body.tabIndex = 0;
  body.ariaLabel = title;
  return { element: el("div", "wire-column", head, body), head, note, body };
}

/**
 * Draw a chunk with its line ends visible and the bytes of a cut character marked.
 * @param {string} chunk
 */
function chunkParts(chunk) {
  const visible = chunk.replaceAll("\r", "␍").replaceAll("\n", "↵");
  return visible
    .split(CUT_CHARACTER)
    .map((part, index) => (index % 2 ? el("span", "fault", part) : part));
}

/**
 * @param {Timeline} timeline
 * @param {number} number
 * @param {ReturnType<typeof column>} view
 */
function drawChunk({ chunks }, number, view) {
  const previous = chunks[number - 1] ?? "\n";
  const cut = !/[\r\n]$/.test(previous);
  const inCharacter = /\\x[89a-f][0-9a-f]$/.test(previous);
  const lead = cut
    ? [el("span", "around", ...chunkParts(`…${previous.slice(-40)}`)), el("span", "cut", "cut")]
    : [];
  view.body.replaceChildren(...lead, ...chunkParts(chunks[number] ?? ""));
  const where = cut ? `, after a cut inside a ${inCharacter ? "character" : "line"}` : "";
  setText(view.note, number < 0 ? "" : `${formatCount(number + 1)}${where}`);
}

/**
 * Return a function that gives what an extractor picks from an event. The last, after the named
 * ones, is `stream_deltas`: it gives the answer's deltas, whatever the provider.
 * @param {Timeline} timeline
 * @param {number} extractor
 * @returns {(event: number) => string}
 */
function pickerOf({ events, constants, answers }, extractor) {
  if (extractor < constants.extractors.length)
    return (event) => events[event]?.[2][extractor] ?? "";
  const deltas = answers[0]?.deltas ?? [];
  /** @param {number} event */
  const countTo = (event) => countUpTo(deltas, (delta) => delta.event ?? Infinity, event);
  return (event) =>
    deltas
      .slice(countTo(event - 1), countTo(event))
      .map(({ text }) => text)
      .join("");
}

/**
 * Describe what an extractor has picked up to an event: before it, from it, or why it is nothing.
 * @param {Timeline} timeline
 * @param {number} extractor
 * @param {number} event
 */
function picksUpTo(timeline, extractor, event) {
  const pick = pickerOf(timeline, extractor);
  const now = pick(event).slice(-LONGEST_PICKED);
  let earlier = "";
  for (let index = event - 1; index >= 0 && earlier.length < LONGEST_PICKED; index -= 1) {
    earlier = pick(index) + earlier;
  }
  if (earlier.length >= LONGEST_PICKED) earlier = `…${earlier.slice(-LONGEST_PICKED)}`;
  if (earlier || now) return { earlier, now, lack: "" };
  if (getsText(timeline, extractor)) return { earlier, now, lack: "Nothing yet." };
  const remedy = timeline.answers.length ? `${ANY_PROVIDER} reads it.` : "It holds no document.";
  return { earlier, now, lack: `Nothing, from the whole stream. ${remedy}` };
}

/**
 * @param {Timeline} timeline
 * @param {number} extractor
 */
function getsText(timeline, extractor) {
  const pick = pickerOf(timeline, extractor);
  return timeline.events.some((_, event) => pick(event));
}

/**
 * @param {() => void} invalidate
 * @returns {View}
 */
export function createWire(invalidate) {
  const [chunk, event, delta, picked] = ["Chunk", "Event", "Delta", "Extractor"].map(column);
  const picker = select("Extractor", [], invalidate);
  setChildren(picked.head, [picker, picked.note]);
  const changed = changeDetector();
  const streamChanged = changeDetector();

  return {
    element: el("div", "pane wire", chunk.element, event.element, delta.element, picked.element),
    draw({ timeline, position, ended }) {
      const { events, status } = timeline;
      const extractors = [...timeline.constants.extractors, ANY_PROVIDER];
      if (streamChanged(timeline, extractors.length)) {
        picker.replaceChildren(...extractors.map((name) => new Option(name)));
        const fitting = extractors.findIndex((_, index) => getsText(timeline, index));
        picker.value = extractors[fitting] ?? ANY_PROVIDER;
      }
      const current = timeline.deltaAt(position);
      const extractor = picker.selectedIndex;
      if (!changed(timeline, current, extractor, ended, timeline.version)) return;

      // A failed stream ends on the event that says so, which brings no delta.
      const lastWord = ended && status.wireIsWhole && status.ending !== "complete";
      const number = lastWord ? events.length - 1 : (current?.event ?? -1);
      const logged = events[number];
      const missing = current && !logged && !lastWord;
      drawChunk(timeline, logged?.[0] ?? (lastWord ? timeline.chunks.length - 1 : -1), chunk);
      const absence = status.wireIsWhole
        ? "None: a call with no arguments reads as {}."
        : "Only the first megabyte of the wire is kept.";
      setText(event.body, missing ? absence : (logged?.[1] ?? ""));
      const own = current && (missing || current.event === number) ? current : null;
      setText(delta.body, own?.text ?? "");
      setText(delta.note, own?.channel.label ?? "none");

      const last = missing ? events.length - 1 : number;
      const { earlier, now, lack } = picksUpTo(timeline, extractor, last);
      picked.body.replaceChildren(
        earlier,
        missing ? now : el("span", "tail", now),
        el("i", "around", lack),
      );
      picked.body.scrollTop = picked.body.scrollHeight;
    },
  };
}
