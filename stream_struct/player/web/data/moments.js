/** @file Looks up a link's moment in an exported file, among the named positions that `moments.py` found. */

/** @import { Channel } from "./timeline.js" */

/** @typedef {[name: string, position: number, channel: number | null, way: string | null]} NamedPosition */
/** @typedef {{position: number, channel: number | null}} Found */

const NAME = /^(start|end|first-field|flicker|(flicker|begins|final):(\/.*)?|after:.+)$/s;
const AFTER = "after:";
const MOST_SUGGESTIONS = 4;

/**
 * Return where a moment falls, or else what would be valid.
 * @param {string} moment
 * @param {NamedPosition[]} namedPositions
 * @param {Channel[]} channels
 * @param {{policy?: string, channel?: number | null}} settings
 * @param {string} forms The forms that a moment may take, in words.
 * @returns {Found | string}
 */
export function findMoment(
  moment,
  namedPositions,
  channels,
  { policy = "eager", channel = null },
  forms,
) {
  if (/^[0-9]{1,9}$/.test(moment)) {
    const end = namedPositions.find(([name]) => name === "end")?.[1] ?? 0;
    return Number(moment) <= end ? { position: Number(moment), channel: null } : `use 0 to ${end}`;
  }
  if (!NAME.test(moment)) return `use ${forms}`;
  const known = namedPositions.filter((one) => channel === null || (one[2] ?? channel) === channel);
  const named = known.filter(([name]) => name === moment);
  const best = named.find(([, , , way]) => way === policy) ?? named[0];
  if (best) return { position: best[1], channel: best[2] };
  const found = moment.startsWith(AFTER) && findText(moment.slice(AFTER.length), channels, channel);
  return found || `it does not occur. Some that do: ${suggest(moment, known).join(", ")}`;
}

/**
 * @param {string} text
 * @param {Channel[]} channels
 * @param {number | null} chosen
 * @returns {Found | null}
 */
function findText(text, channels, chosen) {
  for (const channel of channels.filter(({ number }) => (chosen ?? number) === number)) {
    const all = channel.characters.join("");
    const start = all.indexOf(text);
    if (start < 0) continue;
    const offset = [...all.slice(0, start + text.length)].length; // in code points
    return { position: channel.positionAfter(offset), channel: channel.number };
  }
  return null;
}

/**
 * @param {string} moment
 * @param {NamedPosition[]} namedPositions
 */
function suggest(moment, namedPositions) {
  const names = [...new Set(namedPositions.map(([name]) => name))];
  const alike = names.filter((name) => name.startsWith(`${moment.split(":")[0]}:/`));
  return (alike.length ? alike : names).slice(0, MOST_SUGGESTIONS);
}
