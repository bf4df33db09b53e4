/** @file What an exported file holds, and the scene in it that a link leads to. */

import { findMoment } from "../data/moments.js";
import { Timeline } from "../data/timeline.js";

/** @import { CarriedOver, Query } from "../address.js" */
/** @import { NamedPosition } from "../data/moments.js" */
/** @import { Lesson, Scene } from "../types.js" */

/** @typedef {Record<string, any>} Values A link's settings, once they are read. */
/** @typedef {{at: number | null, settings: Values}} InitialState */
/** @typedef {{kind: string, options: string[], low: number, high: number, wanted: string}} Rule */

/**
 * @typedef {object} Stream One reading of a recording.
 * @property {string} name Streams with the same bytes share it.
 * @property {number} recording Those with the same schema and title as well share this number.
 * @property {Values} reading Those of the settings in `STRICT_READING` that are on.
 * @property {Scene} scene
 * @property {NamedPosition[]} namedPositions
 */

/**
 * @typedef {object} Contents Written by `export.py`.
 * @property {string | null} title
 * @property {Stream[]} streams
 * @property {Record<number, string>} [recordings] On a site, their files, by their numbers.
 * @property {{card: Lesson, stream: number, initial: InitialState}[]} lessons
 * @property {{stream: number | null, initial: InitialState}} opening With no stream, it is the first lesson's.
 * @property {Record<string, Rule>} rules
 * @property {CarriedOver} carriedOver
 * @property {string} momentForms
 */

/** The settings that only Python can obey, as they are when off. */
const STRICT_READING = { lenient: false, multiple: false, compare: null };
const NOT_EXPORTED = "the file holds no such reading. Export it again with one";
const WHOLE_NUMBER = /^[0-9]{1,9}$/;

/**
 * Return the value of a parameter, or `undefined` if its rule refuses it.
 * @param {string} text
 * @param {Rule} rule
 */
function parse(text, { kind, options, low, high }) {
  const names = [...new Set(text.split(","))].filter(Boolean);
  if (kind === "choice" && options.includes(text)) return text;
  if (kind === "names" && names.every((name) => options.includes(name))) return names;
  if (kind === "flag" && (text === "0" || text === "1")) return text === "1";
  if (kind === "count" && WHOLE_NUMBER.test(text)) return Number(text);
  if (kind === "number" && low <= Number(text) && Number(text) <= high) return Number(text);
  return undefined;
}

/**
 * Return the lesson or the recording that a link names, or else the one that the file opens on.
 * @param {Contents} contents
 * @param {Query} query
 * @param {(name: string, reason: string) => void} ignore
 * @returns {{stream: Stream, initial: InitialState, card: Lesson | null, link: Query}}
 */
function findPlace({ streams, lessons, opening }, query, ignore) {
  const home = streams[opening.stream ?? -1];
  const names = [...new Set(streams.map(({ name }) => name))];
  let lesson = lessons.find(({ card }) => `${card.number}` === query.lesson);
  const named = [home, ...streams].find((stream) => stream && stream.name === query.recording);
  if ("lesson" in query && !lesson)
    ignore("lesson", lessons.length ? `use 1 to ${lessons.length}` : "this file has no lessons");
  if ("recording" in query && !named) ignore("recording", `use one of ${names.join(", ")}`);

  if (!named && !home) lesson ??= lessons[0];
  if (lesson) {
    const { card, stream } = lesson;
    const initial = !home && card.number === 1 ? opening.initial : lesson.initial;
    return { stream: streams[stream], initial, card, link: { lesson: `${card.number}` } };
  }
  const stream = named ?? home;
  const initial = stream === home ? opening.initial : { at: null, settings: {} };
  return { stream, initial, card: null, link: lessons.length ? { recording: stream.name } : {} };
}

/**
 * Return those of the settings in `STRICT_READING` that are on, once a link has had its say.
 * @param {Contents["rules"]} rules
 * @param {Query} query
 * @param {Values} own The reading that the link starts from.
 * @returns {Values}
 */
export function askedReading(rules, query, own = {}) {
  /** @type {(name: string) => any} */
  const asked = (name) => (name in query ? parse(query[name], rules[name]) : null) ?? own[name];
  // A parser that is to fill a column must be compared as well.
  const wanted = [...(asked("compare") ?? []), ...(asked("columns") ?? [])];
  const compare = [...new Set(wanted)].filter((name) => rules.compare.options.includes(name));
  return {
    ...(asked("lenient") && { lenient: true }),
    ...(asked("multiple") && { multiple: true }),
    ...(compare.length > 0 && { compare }),
  };
}

/**
 * Return the reading that a link asks of a stream, and the stream that is read so, if it is held.
 * @param {Contents} contents
 * @param {Stream} stream
 * @param {Query} query
 */
function findExactReading({ streams, rules }, stream, query) {
  const reading = askedReading(rules, query, stream.reading);
  /** @param {Stream} other */
  const isReadSo = (other) =>
    other.recording === stream.recording &&
    Object.keys(STRICT_READING).every((name) => `${other.reading[name]}` === `${reading[name]}`);
  return { reading, held: streams.find(isReadSo) };
}

/**
 * Return the stream that a link leads to and the reading that it asks for, unless that is held.
 * @param {Contents} contents
 * @param {Query} query
 */
export function missingReading(contents, query) {
  const { stream } = findPlace(contents, query, () => {});
  const { reading, held } = findExactReading(contents, stream, query);
  return held ? null : { stream, reading };
}

/**
 * Return the reading of a stream that is nearest to what a link asks, and the settings it fails.
 * @param {Contents} contents
 * @param {Stream} stream
 * @param {Values} asked
 */
function findReading({ streams }, stream, asked) {
  /** @type {(reading: Values, name: string) => boolean} */
  const holds = (reading, name) =>
    name === "compare"
      ? asked.compare.every((/** @type {string} */ way) => reading.compare?.includes(way))
      : Boolean(reading[name]) === asked[name];
  const names = Object.keys(STRICT_READING).filter((name) => name in asked);
  return [stream, ...streams]
    .filter(({ recording }) => recording === stream.recording)
    .map((one) => ({ stream: one, unmet: names.filter((name) => !holds(one.reading, name)) }))
    .reduce((best, next) => (next.unmet.length < best.unmet.length ? next : best));
}

/**
 * Follow a link. What cannot be obeyed is ignored, and described in `problems`.
 * @param {Contents} contents
 * @param {Query} query
 * @param {string} whyNotHeld What to say if the link asks for a reading that is not held.
 * @returns {{scene: Scene, problems: string[]}}
 */
export function followLink(contents, query, whyNotHeld = NOT_EXPORTED) {
  /** @type {string[]} */
  const problems = [];
  /** @type {Values} */
  const asked = {};
  /** @type {(name: string, reason: string) => void} */
  const ignore = (name, reason) => {
    problems.push(`The link's ${name}=${query[name].slice(0, 60)} is ignored: ${reason}.`);
    delete asked[name];
  };

  const place = findPlace(contents, query, ignore);
  for (const [name, rule] of Object.entries(contents.rules)) {
    if (!(name in query)) continue;
    asked[name] = parse(query[name], rule);
    if (asked[name] === undefined) ignore(name, `use ${rule.wanted}`);
  }

  const { held = place.stream } = findExactReading(contents, place.stream, query);
  const { stream, unmet } = findReading(contents, held, asked);
  for (const name of unmet) ignore(name, whyNotHeld);

  const { scene, namedPositions, reading } = stream;
  const timeline = new Timeline();
  if ("channel" in asked || "at" in query) timeline.apply(scene.patch ?? "");
  const { channels } = timeline;
  if (asked.channel >= Math.max(channels.length, 1))
    ignore("channel", "this stream has no such channel");
  /** @type {Values} */
  const settings = { ...place.initial.settings, ...asked, ...STRICT_READING, ...reading };
  let { at } = place.initial;
  if ("at" in query) {
    const found = findMoment(query.at, namedPositions, channels, settings, contents.momentForms);
    if (typeof found === "string") ignore("at", found);
    else {
      at = found.position;
      if (found.channel !== null && channels.length > 1) settings.channel = found.channel;
    }
  }
  const initial = { id: `${Math.random()}`, at, settings };
  const own = {
    at: place.initial.at,
    settings: { ...place.initial.settings, ...STRICT_READING, ...place.stream.reading },
  };
  return { scene: { ...scene, link: place.link, lesson: place.card, own, initial }, problems };
}
