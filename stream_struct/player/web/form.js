/** @file One form: a channel under one policy. It follows the cursor, unless the user is reading. */

import { button, changeDetector, el, formatCount, setAttribute, setText } from "./dom.js";
import { createFollower } from "./follow.js";
import { describeEmptiness, prose } from "./prose.js";
import { buildRows } from "./rows.js";
import { createWidgetList } from "./widgets.js";
import { fullWindow, page, screenful } from "./window.js";

/** @import { Moment } from "./types.js" */
/** @import { Window } from "./window.js" */

const MOST_VALUES = 240;
const MOST_VALUES_IF_NARROW = 120;
// While the cursor moves, only what fills the screen is drawn, so that a frame stays cheap.
const LEAST_LINE_PIXELS = 26;
const REST_MILLISECONDS = 800;

/**
 * @param {boolean} narrow Whether this is one of four forms, which leave out the prose.
 * @returns {{element: HTMLElement, draw: (moment: Moment, way: string) => void}}
 */
export function createForm(narrow) {
  const size = narrow ? MOST_VALUES_IF_NARROW : MOST_VALUES;
  const before = el("div", "prose");
  const after = el("div", "prose");
  const empty = el("p", "empty");
  const fields = el("div", "fields");
  const earlier = button("", () => browse(-1));
  const later = button("", () => browse(1));
  const resume = button("Follow the stream", stopReading);
  resume.classList.add("ss-resume", "ss-primary");
  const element = el("div", "form", before, earlier, fields, later, after, empty, resume);
  element.tabIndex = 0;
  element.role = "group";
  const drawRows = createWidgetList(fields);
  const follower = createFollower(element, startReading, stopReading);
  const sought = changeDetector();
  const moved = changeDetector();
  const windowMoved = changeDetector();

  /** @type {{moment: Moment, way: string} | null} */
  let shown = null;
  /** @type {Window} */
  let drawn = { first: 0, last: -1 };
  /** @type {Window | null} What the user is reading, which stays while the stream plays on. */
  let pinned = null;
  let [moving, restTimer, lines] = [false, 0, size];
  new ResizeObserver(() => {
    lines = element.clientHeight / LEAST_LINE_PIXELS;
    if (!pinned) follower.follow(false);
  }).observe(element);

  function rest() {
    moving = false;
    drawFields();
  }

  function startReading() {
    if (pinned) return;
    rest();
    pinned = { first: drawn.first, last: drawn.last + size };
    resume.hidden = false;
  }

  function stopReading() {
    pinned = null;
    drawFields();
    follower.follow(false);
  }

  /** @param {number} direction */
  function browse(direction) {
    pinned = page(drawn, direction, size);
    drawFields();
    element.scrollTop = direction < 0 ? element.scrollHeight : 0;
  }

  /** Draw the window's values, and return whether there are any. */
  function drawFields() {
    if (!shown) return false;
    const { channel, length, timeline } = shown.moment;
    const way = channel.way(shown.way);
    const { nodes } = way.trace;
    const latest = way.trace.latest(length)?.id ?? -1;
    /** @param {number} id */
    const isGone = (id) => way.isGone(nodes[id], length);
    const full = fullWindow(nodes, latest, size, isGone);
    const { first, last } = pinned ?? (moving ? screenful(nodes, full, lines, isGone) : full);
    drawn = { first, last: Math.min(last, latest) };

    const awaited = !timeline.channels.some((one) => one.hasDocument) && channel.kind === "text";
    const row = channel.hasDocument || awaited ? buildRows(shown.moment, shown.way, drawn) : null;
    const begun = row !== null && row.status !== "waiting" && row.status !== "absent";
    const paint = () => {
      earlier.hidden = !begun || first === 0;
      later.hidden = !begun || drawn.last === latest;
      resume.hidden = !pinned;
      setText(earlier, `Show earlier values (${formatCount(first)})`);
      setText(later, `Show later values (${formatCount(latest - drawn.last)})`);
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
      if (sought(moment.seeks, channel.number)) pinned = null;
      shown = { moment, way };
      const isNew = moved(channel, position, way, ended, playing, timeline.version);
      if (isNew) {
        moving = !ended && (playing || channel.trace.nodes.length > size);
        clearTimeout(restTimer);
        if (moving) restTimer = setTimeout(rest, REST_MILLISECONDS);
        setAttribute(element, "data-policy", way);
        setAttribute(element, "data-channel", `${channel.number}`);
        setAttribute(element, "aria-label", `Form under ${way}`);
        const [lead, trail] = narrow ? ["", ""] : prose(moment);
        setText(before, lead);
        setText(after, trail);
        setText(empty, drawFields() || lead ? "" : describeEmptiness(moment, way));
      }
      if (pinned) return;
      if (isNew && !channel.hasDocument) element.scrollTop = element.scrollHeight;
      else if (isNew || playing) follower.follow(playing);
    },
  };
}
