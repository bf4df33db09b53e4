/** @file What the growth chart holds: a line for each way, and marks where one takes something back. */

/** @import { PlayerState, Step } from "../types.js" */
/** @import { Way } from "../data/way.js" */

const MOST_POINTS = 1000;
const MOST_MARKS = 300;
const MOST_LARGE_MARKS = 12;
// The policies keep their order, the earliest on top. Other parsers go to either side of them.
const LANES = [0, 1, 2, -1, -2, 3, -3, 4];

/**
 * @param {string} name A way's.
 * @param {PlayerState} state
 */
export function strokeOf(name, { theme: { strokes, otherStrokes }, timeline }) {
  if (Object.hasOwn(strokes, name)) return strokes[name];
  const all = new Set(timeline.channels.flatMap(({ ways }) => [...ways.keys()]));
  const others = [...all].filter((one) => !Object.hasOwn(strokes, one));
  return otherStrokes[Math.max(others.indexOf(name), 0) % otherStrokes.length];
}

/** @param {Way} way The line of `json.loads` is exact even when sampled: it parses only the end. */
export const lineName = ({ name, summary }) =>
  summary.sampled && name !== "json.loads" ? `${name} (sampled)` : name;

/**
 * Return the ways whose replaced values are marked: other parsers, and eager beside them.
 * @param {PlayerState} state
 */
export function waysWithCrosses({ channel, theme }) {
  const ways = [...channel.ways.values()];
  const compared = ways.some(({ name }) => !Object.hasOwn(theme.strokes, name));
  return compared ? ways.filter(({ replaced }) => replaced.length) : [];
}

/**
 * Return how many lanes down a line is moved, so that none hides one that runs with it.
 * @param {string} name A way's.
 * @param {PlayerState} state
 */
export function laneOf(name, { channel, settings }) {
  const moved = [...channel.ways.keys()].filter((one) => one !== "json.loads");
  /** @param {string} one */
  const lane = (one) => LANES[moved.indexOf(one) % LANES.length];
  return moved.includes(name) ? lane(name) - lane(settings.policy) : 0;
}

/**
 * Return Plotly's traces, the lines first. The `meta` of a line is its way's name.
 * @param {PlayerState} state
 */
export function buildTraces(state) {
  const { channel, settings, theme } = state;
  const chosen = channel.way(settings.policy);
  const ways = [...[...channel.ways.values()].filter((way) => way !== chosen), chosen];

  /** @param {Way} way */
  function line(way) {
    const stroke = strokeOf(way.name, state);
    return {
      ...points(outline(way, channel.length)),
      meta: way.name,
      mode: "lines",
      line: { ...stroke, shape: "hv", width: way === chosen ? 2.75 : 1.6 },
      hovertemplate: `${literal(way.name)}: %{y} fields after %{x} characters<extra></extra>`,
      ...(way === chosen && { fill: "tozeroy", fillcolor: `${stroke.color}12` }),
    };
  }

  /**
   * @param {Way} way
   * @param {Step[]} steps
   * @param {{symbol: string, size: number, verb: string}} look
   */
  function marks(way, steps, { symbol, size, verb }) {
    const color = way.isPolicy ? theme.colours.notch : strokeOf(way.name, state).color;
    const crowded = steps.length > MOST_LARGE_MARKS;
    return {
      ...points(thin(steps, MOST_MARKS)),
      meta: "",
      mode: "markers",
      cliponaxis: false,
      marker: { symbol, color, size: crowded ? 6 : size, line: { color, width: crowded ? 1 : 2 } },
      opacity: way === chosen || !way.isPolicy ? 1 : 0.4,
      hovertemplate: `${literal(way.name)} ${verb} at character %{x}<extra></extra>`,
    };
  }

  const ring = { symbol: "circle-open", size: 20, verb: "takes a field back" };
  const cross = { symbol: "x-thin", size: 8, verb: "replaces a value" };
  return [
    ...ways.map(line),
    ...ways.filter(({ notches }) => notches.length).map((way) => marks(way, way.notches, ring)),
    ...waysWithCrosses(state).map((way) => marks(way, way.replaced, cross)),
  ];
}

/**
 * Return the points of a line from zero to the end, thinned but with its marked notches kept.
 * @param {Pick<Way, "steps" | "notches">} way
 * @param {number} length
 * @returns {Step[]}
 */
function outline({ steps, notches }, length) {
  const kept = new Set(thin(steps, MOST_POINTS));
  const marked = new Set(thin(notches, MOST_MARKS).map(([at]) => at));
  const some = steps.filter(
    (step, index) => kept.has(step) || [-1, 0, 1].some((by) => marked.has(steps[index + by]?.[0])),
  );
  return [[0, 0], ...some, [length, steps.at(-1)?.[1] ?? 0]];
}

/**
 * @param {Step[]} steps
 * @param {number} most
 */
function thin(steps, most) {
  const stride = Math.ceil(steps.length / most);
  return steps.filter((_, index) => index % stride === 0 || index === steps.length - 1);
}

/** @param {Step[]} steps */
const points = (steps) => ({ x: steps.map(([at]) => at), y: steps.map(([, count]) => count) });

/** @param {string} text Plotly would read tags, entities and templates in it. */
const literal = (text) => text.replace(/[<&%]/g, (sign) => `&#${sign.charCodeAt(0)};`);
