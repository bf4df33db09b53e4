/** @file The lines of the growth chart with their names, and the cursor, which is only a transform. */

import { el } from "../dom.js";
import { placeLabels } from "./labels.js";
import { buildTraces, laneOf, lineName, strokeOf } from "./lines.js";

/** @import { PlayerState } from "../types.js" */

// In ems. A plot with less room than this goes without the titles of its axes.
const LEAST_HEIGHT_FOR_TITLES = 11;
const WIDEST_LANE_PIXELS = 2.6;

export function createPlot() {
  const lines = el("div", "plot");
  const dot = el("div", "dot");
  const cursor = el("div", "cursor", dot);
  const names = el("div", "line-names");
  const track = el("div", "track", cursor, names);
  const element = el("div", "plot-frame", lines, track);
  /** The axes as last drawn, in data units and in pixels. */
  let axes = { x: 1, low: 0, high: 1, width: 0, height: 0 };

  /** @param {number} count */
  const yOf = (count) => Math.max(0, (axes.high - count) / (axes.high - axes.low)) * axes.height;

  /** @type {(name: string, state: PlayerState) => number} */
  const shiftOf = (name, state) =>
    laneOf(name, state) * Math.min(WIDEST_LANE_PIXELS, 1 + axes.height / 200);

  /** @param {PlayerState} state */
  function nameLines(state) {
    const ways = [...state.channel.ways.values()];
    const tags = ways.map((way) => el("span", "line-name", lineName(way)));
    names.replaceChildren(...tags);
    const courses = ways.map((way, index) => ({
      width: tags[index].offsetWidth,
      yAt: (/** @type {number} */ x) =>
        yOf(way.fieldsAt((x / axes.width) * axes.x)) + shiftOf(way.name, state),
    }));
    for (const [index, label] of placeLabels(courses, axes, tags[0].offsetHeight).entries()) {
      const { color } = strokeOf(ways[index].name, state);
      const { left, top, height, x, y } = label;
      const edge = top > y ? top : top + height;
      Object.assign(tags[index].style, { color, left: `${left}px`, top: `${top}px` });
      Object.assign(names.appendChild(el("span", "leader")).style, {
        color,
        left: `${x}px`,
        top: `${Math.min(edge, y)}px`,
        height: `${Math.abs(edge - y)}px`,
      });
    }
  }

  return {
    element,
    purge: () => window.Plotly.purge(lines),

    /** @param {number} clientX */
    lengthAt: (clientX) =>
      Math.round(((clientX - track.getBoundingClientRect().left) / axes.width) * axes.x),

    /** @param {PlayerState} state */
    async drawLines(state) {
      const { channel, theme, timeline } = state;
      const { clientWidth: width, clientHeight: height } = element;
      const { fontFamily: family, fontSize } = getComputedStyle(element);
      const em = Number.parseFloat(fontSize);
      const top = [...channel.ways.values()]
        .flatMap(({ steps }) => steps)
        .reduce((most, [, count]) => Math.max(most, count), 1);
      const titled = height > LEAST_HEIGHT_FOR_TITLES * em;
      const digits = top.toLocaleString("en-US").length;
      const [l, b] = [(titled ? 2.9 : 1.1) + 0.5 * digits, titled ? 3.2 : 1.7].map((n) => n * em);
      const margin = { l, b, r: em, t: 0.6 * em };
      // A live chart has room to grow into, so that its scale changes only now and then.
      const x = timeline.status.ending
        ? Math.max(channel.length, 1)
        : 100 * 2 ** Math.ceil(Math.log2(channel.length / 80 + 1));
      axes = {
        x: x * 1.008,
        low: -top * 0.04,
        high: top * 1.06,
        width: Math.max(width - l - margin.r, em),
        height: Math.max(height - margin.t - b, em),
      };
      track.style.inset = `${margin.t}px ${margin.r}px ${b}px ${l}px`;

      const { xaxis, yaxis, font } = theme.layout;
      const across =
        channel.length === timeline.size ? xaxis.title.text : "characters of the document";
      /** @type {(axis: any, text: string, range: number[], few: boolean) => object} */
      const fitted = (axis, text, range, few) => ({
        ...axis,
        title: { ...axis.title, text: titled ? text : "", font: { size: 0.93 * em } },
        range,
        dtick: few ? 1 : undefined,
      });
      const layout = {
        ...theme.layout,
        width,
        height,
        margin,
        font: { ...font, family, size: 0.87 * em },
        xaxis: fitted(xaxis, across, [0, axes.x], x < 10),
        yaxis: fitted(yaxis, yaxis.title.text, [axes.low, axes.high], top < (titled ? 6 : 4)),
      };
      nameLines(state);
      const traces = buildTraces(state);
      await window.Plotly.react(lines, traces, layout, theme.config);
      for (const [index, drawn] of lines
        .querySelectorAll(/** @type {"g"} */ (".trace"))
        .entries()) {
        const shift = shiftOf(traces[index]?.meta ?? "", state);
        drawn.style.translate = `0 ${shift}px`;
      }
    },

    /** @param {PlayerState} state */
    drawCursor({ channel, settings, length }) {
      cursor.style.transform = `translateX(${Math.min(1, length / axes.x) * axes.width}px)`;
      dot.style.transform = `translateY(${yOf(channel.way(settings.policy).fieldsAt(length))}px)`;
    },
  };
}
