/** @file The growth chart's card: its words, and when its plot is drawn again. */

import { changeDetector, el, formatCount, setAttribute, setText } from "../dom.js";
import { waysWithCrosses } from "./lines.js";
import { createPlot } from "./plot.js";

/** @import { Controls, PlayerState, View } from "../types.js" */

const LIVE_REDRAW_MILLISECONDS = 250;
// On a slow machine a live chart is redrawn less often, so that the form does not wait for it.
const LIVE_SHARE_OF_TIME = 0.08;
const LONGEST_REST_MILLISECONDS = 1000;

/**
 * @param {Controls} controls
 * @param {() => void} invalidate Asks for another frame.
 * @returns {View & {dispose: () => void, isReady: () => boolean}}
 */
export function createChart(controls, invalidate) {
  const plot = createPlot();
  const frame = plot.element;
  const blank = frame.appendChild(el("p", "blank"));
  const [partial, loads] = [el("span", "key partial"), el("span", "key loads")];
  const [notches, replaced, note] = [
    el("span", "notch"),
    el("span", "replaced"),
    el("p", "footnote"),
  ];
  const head = el("div", "card-head", el("h2", "card-title", "Growth"), partial, loads);
  const foot = el("div", "chart-foot", notches, replaced, note);
  const element = el("section", "card chart", head, frame, foot);
  element.ariaLabel = "Growth chart";

  const [wordsChanged, dataChanged] = [changeDetector(), changeDetector()];
  /** @type {PlayerState | null} */
  let shown = null;
  let [size, redrawAt, failure] = ["", 0, ""];
  let [loaded, drawn] = [false, false];
  /** @type {Promise<unknown> | null} */
  let drawing = null;

  controls.host.plotly
    .then(() => {
      loaded = true;
    })
    .catch((error) => {
      failure = `The chart cannot be drawn. ${error.message}`;
    })
    .then(invalidate);

  const observer = new ResizeObserver(() => {
    size = frame.clientWidth ? `${frame.clientWidth} by ${frame.clientHeight}` : "";
    invalidate();
  });
  observer.observe(frame);

  /** @param {PointerEvent} event */
  function seek({ type, pointerType, button, clientX }) {
    // A finger that goes on to scroll the page is cancelled, and so is never lifted.
    if (type !== (pointerType === "mouse" ? "pointerdown" : "pointerup") || button !== 0) return;
    if (!shown || element.hasAttribute("data-blank")) return;
    const { channel } = shown;
    controls.seek(
      channel.positionOf(Math.max(0, Math.min(plot.lengthAt(clientX), channel.length))),
    );
  }
  frame.addEventListener("pointerdown", seek);
  frame.addEventListener("pointerup", seek);

  /** @param {PlayerState} state */
  function drawWords(state) {
    const { channel, settings, scene } = state;
    const [ours, theirs] = [settings.policy, "json.loads"].map((name) => channel.way(name).summary);
    const of = `of ${formatCount(channel.length)}`;
    /** @type {[HTMLElement, string][]} */
    const words = [
      [partial, `partial: ${formatCount(ours.accepted)} ${of}`],
      [loads, `json.loads: ${formatCount(theirs.accepted)} ${of} prefixes`],
      [notches, describeNotches(state)],
      [replaced, waysWithCrosses(state).length ? "✕ a value is replaced" : ""],
      [note, theirs.sampled ? scene.samplingNote : "Click to seek."],
    ];
    const isShown = channel.length > 0 && state.limit === null;
    for (const [part, text] of words) setText(part, isShown ? text : "");
    frame.ariaLabel = !isShown
      ? null
      : `Fields on screen against characters received. ${words[0][1]}; ${words[1][1]}.`;
  }

  /** @param {PlayerState} state */
  function drawLines(state) {
    const { channel, timeline, settings, theme } = state;
    const began = performance.now();
    if (!timeline.status.ending && began < redrawAt) {
      setTimeout(invalidate, LIVE_REDRAW_MILLISECONDS);
      return;
    }
    if (!dataChanged(channel, timeline.version, settings.policy, theme, size)) return;
    drawing = plot.drawLines(state).then(() => {
      drawn = true;
      invalidate();
    });
    const rest = (performance.now() - began) / LIVE_SHARE_OF_TIME;
    redrawAt =
      began + Math.max(Math.min(rest, LONGEST_REST_MILLISECONDS), LIVE_REDRAW_MILLISECONDS);
  }

  return {
    element,
    isReady: () =>
      failure !== "" ||
      (loaded && (drawn || !frame.offsetParent || !shown || describeLack(shown) !== "")),
    dispose() {
      observer.disconnect();
      drawing?.then(plot.purge);
    },
    draw(state) {
      const { channel, timeline, settings } = state;
      shown = state;
      if (wordsChanged(channel, timeline.version, settings.policy, state.limit)) drawWords(state);
      if (loaded && size && !describeLack(state)) drawLines(state);
      const excuse = describeLack(state) || failure || (drawing ? "" : "Drawing the chart…");
      setText(blank, excuse);
      setAttribute(element, "data-blank", excuse !== "");
      setAttribute(frame, "role", excuse ? null : "img");
      plot.drawCursor(state);
    },
  };
}

/** @param {PlayerState} state */
function describeLack({ channel, timeline, limit }) {
  if (limit !== null) return "The chart appears once the question is answered.";
  if (channel.length) return "";
  if (!timeline.status.ending) return "Waiting for a document…";
  const isProse = channel.kind !== "tool" && channel.characters.length > 0;
  return `${isProse ? "This channel is prose" : "No JSON arrived"}, so there are no fields to chart.`;
}

/** @param {PlayerState} state */
function describeNotches({ channel }) {
  const ways = [...channel.ways.values()].filter(({ notches }) => notches.length);
  if (ways.length !== 1) return ways.length ? "notch: a field is taken back" : "";
  const [{ name, notches }] = ways;
  const which =
    notches.length === 1
      ? `notch at ${formatCount(notches[0][0])}`
      : `${formatCount(notches.length)} notches`;
  return `${which}: ${name} takes a field back`;
}
