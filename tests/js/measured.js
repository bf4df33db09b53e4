/** @file Streams as Python measures them, for tests of what the player makes of a timeline. */

import { execFileSync } from "node:child_process";
import { Timeline } from "../../stream_struct/player/web/data/timeline.js";
import { buildRows } from "../../stream_struct/player/web/form/rows.js";

/** `stream` is a bundled recording's name, or deltas. See `measured.py` for the options. */
export function measure(stream, options = {}) {
  const printed = execFileSync(process.env.PYTHON ?? "python", ["-m", "tests.js.measured"], {
    cwd: new URL("../..", import.meta.url),
    input: JSON.stringify({ stream, ...options }),
    maxBuffer: 2 ** 26,
  });
  const { patches, library, repaired } = JSON.parse(printed);
  const timeline = new Timeline();
  for (const patch of patches) timeline.apply(patch);

  /** The moment at a position, or just after the first occurrence of some text. */
  function at(place = timeline.size, settings = {}) {
    const all = timeline.deltas.map(({ text }) => text).join("");
    const position = typeof place === "string" ? all.indexOf(place) + place.length : place;
    const channel = timeline.channel(settings.channel ?? null, position);
    const offset = channel.offsetAt(position);
    const [length, ended] = [channel.lengthAt(offset), position === timeline.size];
    settings = { policy: "eager", ...settings };
    return { timeline, channel, position, offset, length, ended, settings };
  }
  return { timeline, library, repaired, at };
}

/** Every row of a way's form, by its path. */
export function rowsOf(state, way) {
  const flatten = (row) => [[row.path, row], ...(row.children ?? []).flatMap(flatten)];
  const root = buildRows(state, way, { first: 0, last: Infinity });
  return Object.fromEntries(root ? flatten(root) : []);
}

/** The text of each field that a way's form shows. */
export function fieldsOf(state, way) {
  const rows = Object.values(rowsOf(state, way)).filter(({ children }) => !children);
  const shown = rows.filter(({ status }) => status === "arriving" || status === "final");
  return Object.fromEntries(shown.map(({ path, text }) => [path, text]));
}
