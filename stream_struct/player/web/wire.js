/** @file From the wire to the cursor: the chunk, the event in it, its delta, and each extractor's pick. */

import { changeDetector, el, formatCount, select, setChildren, setText } from "./dom.js";

/** @import { Timeline } from "./timeline.js" */
/** @import { View } from "./types.js" */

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
 * @param {Timeline} timeline
 * @param {number} extractor
 * @param {number} event The last event to count.
 */
function pickedSoFar({ events }, extractor, event) {
  let text = "";
  for (let index = event; index >= 0 && text.length < LONGEST_PICKED; index -= 1) {
    text = (events[index][2][extractor] ?? "") + text;
  }
  return text.length < LONGEST_PICKED ? text : `…${text.slice(-LONGEST_PICKED)}`;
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
      const { extractors } = timeline.constants;
      /** @param {number} extractor */
      const getsText = (extractor) => events.some(([, , picks]) => picks[extractor]);
      if (streamChanged(timeline, extractors.length)) {
        picker.replaceChildren(...extractors.map((name) => new Option(name)));
        picker.selectedIndex = Math.max(
          0,
          extractors.findIndex((_, index) => getsText(index)),
        );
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

      const now = logged?.[2][extractor] ?? "";
      const sofar = pickedSoFar(timeline, extractor, missing ? events.length - 1 : number);
      picked.body.replaceChildren(
        sofar.slice(0, Math.max(0, sofar.length - now.length)),
        el("span", "tail", now),
      );
      if (!sofar)
        picked.body.append(
          el(
            "i",
            "around",
            getsText(extractor) ? "Nothing yet." : "Nothing, from the whole stream.",
          ),
        );
      picked.body.scrollTop = picked.body.scrollHeight;
    },
  };
}
