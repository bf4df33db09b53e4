/** @file One form: a channel under one policy, with the prose around its document. */

import { button, changeDetector, el, formatCount, setAttribute, setText } from "./dom.js";
import { createFollower } from "./follow.js";
import { buildRows } from "./rows.js";
import { createWidgetList } from "./widgets.js";

/** @import { Channel } from "./timeline.js" */
/** @import { Moment, Way } from "./types.js" */

// Only a window of a long document's values is drawn. It moves in strides, so that it seldom moves.
const WINDOW = 240;
const NARROW_WINDOW = 120;
const STRIDE = 8;
// While the cursor moves, the window shrinks to what fills the screen, and a frame stays cheap.
const PIXELS_PER_VALUE = 22;
const REST_MILLISECONDS = 800;
const LONGEST_PROSE = 4000;
const LONGEST_LEAD_IN = 400;

/**
 * @param {boolean} narrow Whether this is one of four forms, which leave out the prose.
 * @returns {{element: HTMLElement, draw: (moment: Moment, way: Way) => void}}
 */
export function createForm(narrow) {
  const size = narrow ? NARROW_WINDOW : WINDOW;
  const before = el("div", "prose");
  const after = el("div", "prose");
  const empty = el("p", "empty");
  const fields = el("div", "fields");
  const earlier = button("", () => browse(-1));
  const later = button("", () => browse(1));
  const element = el("div", "form", before, earlier, fields, later, after, empty);
  element.tabIndex = 0;
  element.role = "group";
  const drawRows = createWidgetList(fields);
  const follower = createFollower(element);
  let screenful = size;
  new ResizeObserver(() => {
    screenful = element.clientHeight / PIXELS_PER_VALUE + STRIDE;
  }).observe(element);
  const moved = changeDetector();
  const playingChanged = changeDetector();
  const windowMoved = changeDetector();
  /** How far the user has paged back from the cursor. */
  let pagedBack = 0;
  let redraw = () => {};
  let moving = false;
  let restTimer = 0;

  /** @param {Moment} moment */
  function noteMovement({ channel, ended, playing }) {
    moving = channel.trace.nodes.length > (playing ? 2 * screenful : size) && !ended;
    clearTimeout(restTimer);
    if (!moving) return;
    restTimer = setTimeout(() => {
      moving = false;
      redraw();
    }, REST_MILLISECONDS);
  }

  /** @param {number} direction */
  function browse(direction) {
    pagedBack = Math.max(0, pagedBack - direction * size);
    moving = false;
    redraw();
    element.scrollTop = direction < 0 ? element.scrollHeight : 0;
  }

  /**
   * @param {Moment} moment
   * @param {Way} way
   */
  function drawFields(moment, way) {
    const { channel, length, timeline } = moment;
    const latest = channel.trace.latest(length)?.id ?? -1;
    const count = moving ? Math.min(size, screenful) : size;
    const first = Math.max(0, Math.ceil((latest + 1 - count) / STRIDE) * STRIDE - pagedBack);
    const last = Math.min(latest, first + size - 1);
    const awaited = !timeline.channels.some((one) => one.hasDocument) && channel.kind === "text";
    const row = channel.hasDocument || awaited ? buildRows(moment, way, { first, last }) : null;
    const drawn = row !== null && row.status !== "waiting" && row.status !== "absent";
    const paint = () => {
      earlier.hidden = !drawn || first === 0;
      later.hidden = !drawn || last === latest;
      setText(earlier, `Show earlier values (${formatCount(first)})`);
      setText(later, `Show later values (${formatCount(latest - last)})`);
      drawRows(row ? [row] : []);
    };
    if (windowMoved(first)) follower.steady(paint);
    else paint();
    return row !== null && row.children?.length !== 0;
  }

  return {
    element,
    draw(moment, way) {
      const { channel, position, playing, ended, timeline } = moment;
      const isNew = moved(channel, position, way, ended, timeline.version);
      if (playingChanged(playing) || isNew) noteMovement(moment);
      if (isNew) {
        pagedBack = 0;
        redraw = () => drawFields(moment, way);
        setAttribute(element, "data-policy", way);
        setAttribute(element, "data-channel", `${channel.number}`);
        setAttribute(element, "aria-label", `Form under ${way}`);
        const [lead, trail] = narrow ? ["", ""] : prose(moment);
        setText(before, lead);
        setText(after, trail);
        const filled = drawFields(moment, way) || lead !== "";
        setText(empty, filled ? "" : describeEmptiness(moment, way));
      }
      if (isNew && !channel.hasDocument) element.scrollTop = element.scrollHeight;
      else if (isNew || playing) follower.follow(playing);
    },
  };
}

/**
 * Return the prose before and after the document, including that of earlier channels with none.
 * @param {Moment} moment
 */
function prose({ timeline, channel, position, offset }) {
  if (!channel.hasDocument) return [tail(channel, 0, offset, LONGEST_PROSE), ""];
  const { start, length } = channel.trace;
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
 * @param {Moment} moment
 * @param {Way} way
 */
function describeEmptiness({ channel, length, ended }, way) {
  if (
    way === "json.loads" &&
    length > 0 &&
    (length < channel.trace.length || !channel.trace.accepted[way])
  ) {
    return "json.loads raises, so there is nothing to show.";
  }
  if (channel.trace.cursor(length).done) return "The document is empty.";
  return ended ? "No field arrived." : "Waiting for the first field…";
}
