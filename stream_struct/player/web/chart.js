/** @file The growth chart. Plotly draws it when the data changes; the cursor is only a transform. */

import { changeDetector, el, formatCount, setText } from "./dom.js";

/** @import { Controls, Moment, Step, View } from "./types.js" */

const MOST_POINTS = 1000;
const MOST_NOTCHES = 300;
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
  const plot = el("div", "plot");
  const dot = el("div", "dot");
  const cursor = el("div", "cursor", dot);
  const track = el("div", "track", cursor);
  const frame = el("div", "plot-frame", plot, track);
  frame.role = "img";
  const [partial, loads] = [el("span", "key partial"), el("span", "key loads")];
  const notchKey = el("span", "key notch");
  const note = el("p", "footnote");
  const head = el("div", "card-head", el("h2", "card-title", "Growth"), partial, loads);
  const element = el("section", "card chart", head, frame, el("div", "chart-foot", notchKey, note));
  element.ariaLabel = "Growth chart";

  const dataChanged = changeDetector();
  /** @type {Moment | null} */
  let shown = null;
  let [width, height, redrawAt] = [0, 0, 0];
  /** @type {Promise<unknown> | null} */
  let drawing = null;
  /** The axes as last drawn, in data units and in pixels. */
  let axes = { x: 1, low: 0, high: 1, width: 0, height: 0 };

  let [loaded, drawn, failed] = [false, false, false];
  controls.host.plotly
    .then(() => {
      loaded = true;
    })
    .catch((error) => {
      failed = true;
      plot.append(`The chart cannot be drawn. ${error.message}`);
    })
    .then(invalidate);

  const observer = new ResizeObserver(() => {
    [width, height] = [frame.clientWidth, frame.clientHeight];
    invalidate();
  });
  observer.observe(frame);
  frame.addEventListener("pointerdown", (event) => {
    if (!shown || event.button !== 0) return;
    const share = (event.clientX - track.getBoundingClientRect().left) / axes.width;
    const length = Math.max(0, Math.min(Math.round(share * axes.x), shown.channel.length));
    controls.seek(shown.channel.positionOf(length));
  });

  /** @param {Moment} moment */
  function drawLines({ channel, settings, theme, timeline }) {
    const { data, layout, config } = theme.charts[settings.policy];
    const { notches, steps: tallest } = channel.way("eager");
    const marked = thin(notches, MOST_NOTCHES);
    const top = tallest.reduce((most, [, count]) => Math.max(most, count), 1);
    const { l, r, t, b } = layout.margin;
    // A live chart has room to grow into, so that its scale changes only now and then.
    const x = timeline.status.ending
      ? Math.max(channel.length, 1)
      : 100 * 2 ** Math.ceil(Math.log2(channel.length / 80 + 1));
    axes = {
      x: x * 1.008,
      low: -top * 0.04,
      high: top * 1.06,
      width: width - l - r,
      height: height - t - b,
    };
    track.style.inset = `${t}px ${r}px ${b}px ${l}px`;
    setText(notchKey, notches.length ? describeNotches(notches) : "");

    const traces = data.map((line) => {
      const steps =
        line.uid === "notches"
          ? marked
          : outline(
              channel.way(line.name).steps,
              line.name === "eager" ? marked : [],
              channel.length,
            );
      const marker = line.marker && {
        ...line.marker,
        size: marked.length > 12 ? 6 : line.marker.size,
      };
      return {
        ...line,
        ...(marker && { marker }),
        x: steps.map(([at]) => at),
        y: steps.map(([, n]) => n),
      };
    });
    const sized = {
      ...layout,
      width,
      height,
      font: { ...layout.font, family: getComputedStyle(frame).fontFamily },
      xaxis: { ...layout.xaxis, range: [0, axes.x], dtick: x < 10 ? 1 : undefined },
      yaxis: { ...layout.yaxis, range: [axes.low, axes.high], dtick: top < 6 ? 1 : undefined },
    };
    drawing = window.Plotly.react(plot, traces, sized, config).then(() => {
      drawn = true;
      invalidate();
    });
  }

  return {
    element,
    isReady: () => failed || (loaded && (drawn || !frame.offsetParent)),
    dispose() {
      observer.disconnect();
      drawing?.then(() => window.Plotly.purge(plot));
    },
    draw(moment) {
      const {
        channel,
        settings: { policy },
        timeline,
        length,
        scene,
      } = moment;
      shown = moment;
      const of = `of ${formatCount(channel.length)}`;
      setText(partial, `partial: ${formatCount(channel.way(policy).summary.accepted)} ${of}`);
      setText(
        loads,
        `json.loads: ${formatCount(channel.way("json.loads").summary.accepted)} ${of} prefixes`,
      );
      setText(
        note,
        channel.way("json.loads").summary.sampled
          ? scene.samplingNote
          : "Faint lines: the other policies. Click to seek.",
      );
      frame.ariaLabel = `Fields on screen against characters received. ${partial.textContent}; ${loads.textContent}.`;

      const began = performance.now();
      const tooSoon = !timeline.status.ending && began < redrawAt;
      if (tooSoon) {
        setTimeout(invalidate, LIVE_REDRAW_MILLISECONDS);
      } else if (
        loaded &&
        width &&
        dataChanged(channel, timeline.version, policy, moment.theme, width, height)
      ) {
        drawLines(moment);
        const rest = Math.min(
          (performance.now() - began) / LIVE_SHARE_OF_TIME,
          LONGEST_REST_MILLISECONDS,
        );
        redrawAt = began + Math.max(rest, LIVE_REDRAW_MILLISECONDS);
      }
      const count = channel.way(policy).fieldsAt(length);
      cursor.hidden = !axes.width;
      cursor.style.transform = `translateX(${Math.min(1, length / axes.x) * axes.width}px)`;
      dot.style.transform = `translateY(${Math.max(0, (axes.high - count) / (axes.high - axes.low)) * axes.height}px)`;
    },
  };
}

/**
 * Return the points of a line from zero to the end, thinned but with the marked notches kept.
 * @param {Step[]} steps
 * @param {Step[]} notches
 * @param {number} length
 * @returns {Step[]}
 */
function outline(steps, notches, length) {
  const kept = new Set([...thin(steps, MOST_POINTS), ...notches]);
  const marked = new Set(notches);
  const points = steps.filter(
    (step, i) => kept.has(step) || marked.has(steps[i - 1]) || marked.has(steps[i + 1]),
  );
  return [[0, 0], ...points, [length, steps.at(-1)?.[1] ?? 0]];
}

/**
 * @param {Step[]} steps
 * @param {number} most
 */
function thin(steps, most) {
  const stride = Math.ceil(steps.length / most);
  return steps.filter((_, index) => index % stride === 0 || index === steps.length - 1);
}

/** @param {Step[]} notches */
function describeNotches(notches) {
  const which =
    notches.length === 1
      ? `notch at ${formatCount(notches[0][0])}`
      : `${formatCount(notches.length)} notches`;
  return `${which}: eager takes a field back`;
}
