/** @file The words that a form shows around its fields, or in place of them. */

/** @import { Channel } from "../data/timeline.js" */
/** @import { Spot } from "../types.js" */

const LONGEST_PROSE = 4000;
const LONGEST_LEAD_IN = 400;

/**
 * Return the prose before and after the document, including that of earlier channels with none.
 * @param {Spot} spot
 */
export function prose({ timeline, channel, position, offset }) {
  if (!channel.hasDocument) return [tail(channel, 0, offset, LONGEST_PROSE), ""];
  const { start, length } = channel;
  const earlier = timeline.channels
    .slice(0, channel.number)
    .filter((other) => !other.hasDocument)
    .map((other) => tail(other, 0, other.offsetAt(position), LONGEST_LEAD_IN));
  const own = tail(channel, 0, Math.min(offset, start ?? 0), LONGEST_LEAD_IN);
  const trail = tail(channel, (start ?? 0) + length, offset, LONGEST_LEAD_IN);
  return [[...earlier, own], [trail]].map((texts) =>
    texts
      .map((text) => text.replace(/^[ \t]*`{1,3}\w*[ \t]*$/gm, "").trim())
      .filter(Boolean)
      .join("\n"),
  );
}

/**
 * @param {Channel} channel
 * @param {number} begin
 * @param {number} end
 * @param {number} most
 */
function tail(channel, begin, end, most) {
  return end - begin > most ? `…${channel.slice(end - most, end)}` : channel.slice(begin, end);
}

/**
 * @param {Spot} spot
 * @param {string} name The way's.
 */
export function describeEmptiness({ channel, length, ended }, name) {
  if (length > 0 && !channel.way(name).trace.latest(length)) {
    return `${name} has accepted no prefix, so there is nothing to show.`;
  }
  if (channel.trace.cursor(length).done) return "The document is empty.";
  return ended ? "No field arrived." : "Waiting for the first field…";
}
