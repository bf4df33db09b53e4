/** @file One form: a channel under one policy. It follows the cursor, unless the user is reading. */

import { button, changeDetector, el, formatCount, setAttribute, setText } from "../dom.js";
import { createFollower } from "./follow.js";
import { describeEmptiness, prose } from "./prose.js";
import { buildRows, emptied, MOST_WAITING_ROWS } from "./rows.js";
import { createWidgetList } from "./widgets.js";
import { fullWindow, page, screenful } from "./window.js";

/** @import { Cursor } from "../types.js" */
/** @import { Window } from "./window.js" */

/** How many values are drawn at once: beside the chart, in one of four columns, or with no frame. */
const MOST_VALUES = { single: 240, column: 120, whole: 2400 };
// While the cursor moves, only what fills the screen is drawn, so that a frame stays cheap.
const LINE_EMS = 2.5;
const FEWEST_LINES = 9; // rows close up in a short form
const REST_MILLISECONDS = 800;
const EMS_BESIDE_A_TABLE = 2.5;
const OVERFLOW = `The schema is laid out only ${MOST_WAITING_ROWS} fields ahead. The rest appear as the answer goes on.`;

/**
 * @param {keyof typeof MOST_VALUES} kind A column leaves out the prose, and lines up with the others.
 * @returns {{element: HTMLElement, draw: (state: Cursor, way: string) => void}}
 */
export function createForm(kind) {
  const size = MOST_VALUES[kind];
  const [narrow, scrolls] = [kind === "column", kind !== "whole"];
  const before = el("div", "prose");
  const after = el("div", "prose");
  const empty = el("p", "empty");
  const overflow = el("p", "empty", OVERFLOW);
  const fields = el("div", "fields");
  const earlier = button("", () => browse(-1));
  const later = button("", () => browse(1));
  const resume = button("Follow the stream", stopReading);
  resume.classList.add("ss-resume", "ss-primary");
  const element = el("div", "form", before, earlier, fields, overflow, later, after, empty, resume);
  element.tabIndex = scrolls ? 0 : -1;
  element.role = "group";
  const drawRows = createWidgetList(fields, narrow);
  const follower = createFollower(element, startReading, stopReading);
  const sought = changeDetector();
  const moved = changeDetector();
  const windowMoved = changeDetector();
  const widthChanged = changeDetector();

  /** @type {{state: Cursor, way: string} | null} */
  let shown = null;
  /** @type {Window} */
  let drawn = { first: 0, last: -1 };
  /** @type {Window | null} What the user is reading, which stays while the stream plays on. */
  let pinned = null;
  let [moving, restTimer, lines, room] = [false, 0, size, Infinity];
  new ResizeObserver(() => {
    if (!element.offsetWidth) return;
    const em = Number.parseFloat(getComputedStyle(element).fontSize);
    const ems = element.offsetWidth / em;
    lines = Math.max(element.clientHeight / em / LINE_EMS, FEWEST_LINES);
    if (widthChanged(ems)) {
      room = ems - EMS_BESIDE_A_TABLE;
      drawFields();
    }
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
  }

  /** Draw the window's values, and return whether there are any. */
  function drawFields() {
    if (!shown) return false;
    const { channel, length, timeline, ended } = shown.state;
    // A column that shows nothing yet borrows a policy's rows, so that its skeleton grows with theirs.
    const isIdle = !channel.way(shown.way).trace.latest(length);
    const borrows = narrow && isIdle && timeline.constants.shapes.length > 0;
    const way = channel.way(borrows ? "stable" : shown.way);
    const { nodes } = way.trace;
    const latest = way.trace.latest(length)?.id ?? -1;
    /** @param {number} id */
    const isGone = (id) => way.isGone(nodes[id], length);
    const full = fullWindow(nodes, latest, size, isGone);
    const { first, last } = pinned ?? (moving ? screenful(nodes, full, lines, isGone) : full);
    drawn = { first, last: Math.min(last, latest) };

    const awaited = !timeline.channels.some((one) => one.hasDocument) && channel.kind === "text";
    const built =
      channel.hasDocument || awaited ? buildRows(shown.state, way.name, drawn, room) : null;
    const row = built && borrows ? emptied(built, ended ? "absent" : "waiting") : built;
    const begun = built !== null && built.status !== "waiting" && built.status !== "absent";
    const paint = () => {
      const focused = [earlier, later, resume].find((one) => one.matches(":focus"));
      earlier.hidden = !begun || first === 0;
      later.hidden = !begun || drawn.last === latest;
      resume.hidden = !pinned;
      if (focused?.hidden) element.focus({ preventScroll: true });
      overflow.hidden = !row?.overflows;
      setText(earlier, `Show earlier values (${formatCount(first)})`);
      setText(later, `Show later values (${formatCount(latest - drawn.last)})`);
      drawRows(row ? [row] : []);
    };
    if (windowMoved(first)) follower.steady(paint, pinned !== null);
    else paint();
    return row !== null && row.children?.length !== 0;
  }

  return {
    element,
    draw(state, way) {
      const { channel, position, playing, ended, timeline } = state;
      if (sought(state.seeks, channel.number)) pinned = null;
      shown = { state, way };
      const isNew = moved(channel, position, way, ended, playing, timeline.version, state.limit);
      if (isNew) {
        moving = scrolls && !ended && (playing || channel.trace.nodes.length > size);
        clearTimeout(restTimer);
        if (moving) restTimer = setTimeout(rest, REST_MILLISECONDS);
        setAttribute(element, "data-policy", way);
        setAttribute(element, "data-channel", `${channel.number}`);
        setAttribute(element, "aria-label", `Form under ${way}`);
        const [lead, trail] = narrow ? ["", ""] : prose(state);
        setText(before, lead);
        setText(after, trail);
        setText(empty, drawFields() || lead ? "" : describeEmptiness(state, way));
      }
      if (pinned || !scrolls) return;
      if (isNew && !channel.hasDocument) element.scrollTop = element.scrollHeight;
      else if (isNew || playing) follower.follow(playing);
    },
  };
}
