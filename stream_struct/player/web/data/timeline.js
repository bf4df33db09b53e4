/** @file The stream as Python measured it, grown by patches, and conversions between positions. */

import { extend, extendRows, integers } from "./columns.js";
import { countUpTo, lastUpTo } from "./search.js";
import { Trace } from "./trace.js";
import { Way } from "./way.js";

/** @import { ChannelPatch, Constants, Checkpoint, Patch, Spot, Status, Verdict, WireEvent } from "../types.js" */

/**
 * @typedef {object} Delta
 * @property {Channel} channel
 * @property {string} text
 * @property {number} begin The position before it.
 * @property {number} end The position after it.
 * @property {number} offset The channel's offset before it.
 * @property {number} time
 * @property {number | null} event
 */

const LONGEST_LEAD_IN = 16;

export class Channel {
  /** @param {number} number */
  constructor(number) {
    this.number = number;
    /** @type {ChannelPatch["kind"]} */
    this.kind = "text";
    this.label = "Text";
    /** @type {string[]} Code points, which is how Python counts. */
    this.characters = [];
    /** @type {Delta[]} */
    this.deltas = [];
    this.hasDocument = false;
    /** @type {ChannelPatch["aside"]} */
    this.aside = null;
    /** @type {number | null} The offset where the document starts. */
    this.start = null;
    this.length = 0;
    /** The document as our parser read it. */
    this.trace = new Trace();
    /** @type {Checkpoint[]} */
    this.checkpoints = [];
    /** @type {Map<string, Way>} */
    this.ways = new Map();
    /** @type {Verdict[]} */
    this.verdicts = [];
    /** @type {number | null} */
    this.parsesAt = null;
    /** @type {number | null} */
    this.laxAt = null;
    /** @type {ChannelPatch["fault"]} */
    this.fault = null;
    /** @type {ChannelPatch["repairs"]} */
    this.repairs = [];
  }

  /**
   * Apply a patch, and return the deltas that are new.
   * @param {ChannelPatch} patch
   */
  apply({ name, choice, text, deltas, trace, checkpoints, ways, verdicts, ...state }) {
    if (state.start !== this.start)
      [this.trace, this.checkpoints, this.ways] = [new Trace(), [], new Map()];
    Object.assign(this, state);
    const names = { text: "Text", reasoning: "Reasoning", tool: name ?? "Tool call" };
    const remarks = [choice && `choice ${choice}`, this.aside].filter(Boolean).join(", ");
    this.label = names[this.kind] + (remarks && ` (${remarks})`);
    this.trace.apply(trace);
    extendRows(this.checkpoints, checkpoints);
    for (const repair of this.repairs) this.trace.nodes[repair.node ?? -1]?.repairs.push(repair);
    for (const patch of ways) {
      const way = this.ways.get(patch.name) ?? new Way(patch.name, patch.trace ? null : this.trace);
      this.ways.set(way.name, way);
      way.apply(patch);
    }
    // They start again when the text turns out to be more than the document.
    const [first] = verdicts[0] ?? [Infinity];
    this.verdicts.length = countUpTo(this.verdicts, ([from]) => from, first - 1);
    extend(this.verdicts, verdicts);
    return this.#addText(text, deltas);
  }

  /**
   * @param {string} all
   * @param {ChannelPatch["deltas"]} columns
   */
  #addText(all, { times, ...columns }) {
    const [offsets, positions, events] = [columns.offsets, columns.positions, columns.events].map(
      integers,
    );
    const first = this.characters.length;
    for (const character of all) this.characters.push(character);
    const deltas = positions.map((end, n) => {
      const offset = offsets[n - 1] ?? first;
      const [text, begin] = [this.slice(offset, offsets[n]), end - (offsets[n] - offset)];
      const event = events[n] < 0 ? null : events[n];
      return { channel: this, text, begin, end, offset, time: times[n], event };
    });
    extend(this.deltas, deltas);
    return deltas;
  }

  /**
   * Return a way, which is empty if it was not measured here.
   * @param {string} name
   */
  way(name) {
    return this.ways.get(name) ?? new Way(name, null);
  }

  /**
   * Return the fault, once the character that causes it has arrived.
   * @param {number} offset
   */
  faultAt(offset) {
    return this.fault && offset > this.fault.offset ? this.fault : null;
  }

  /**
   * Whether the document has ended by a position.
   * @param {number} position
   */
  isDoneAt(position) {
    return this.lengthAt(this.offsetAt(position)) >= (this.trace.nodes[0]?.end ?? Infinity);
  }

  /**
   * @param {number} begin
   * @param {number} end
   */
  slice(begin, end) {
    return this.characters.slice(begin, Math.max(begin, end)).join("");
  }

  /** @param {number} position */
  offsetAt(position) {
    const delta = lastUpTo(this.deltas, ({ begin }) => begin, position);
    return delta ? delta.offset + Math.min(position, delta.end) - delta.begin : 0;
  }

  /**
   * Return how much of the document has arrived at an offset.
   * @param {number} offset
   */
  lengthAt(offset) {
    return Math.max(0, Math.min(offset - (this.start ?? 0), this.length));
  }

  /**
   * Return the position at which the document has this length.
   * @param {number} length
   */
  positionOf(length) {
    return this.positionAfter((this.start ?? 0) + length);
  }

  /**
   * Return the position at which the channel has this many characters.
   * @param {number} offset
   */
  positionAfter(offset) {
    const delta = lastUpTo(this.deltas, (one) => one.offset, offset - 1);
    return delta ? delta.begin + offset - delta.offset : 0;
  }
}

export class Timeline {
  constructor() {
    /** How many patches have been applied. */
    this.version = 0;
    this.size = 0;
    /** @type {Delta[]} */
    this.deltas = [];
    /** @type {Channel[]} */
    this.channels = [];
    /** @type {string[]} */
    this.chunks = [];
    /** @type {WireEvent[]} */
    this.events = [];
    /** @type {Constants} */
    this.constants = { shapes: [], reasons: [], extractors: [] };
    /** @type {Status} */
    this.status = {
      dialect: null,
      wireIsWhole: true,
      schemaNotes: [],
      notes: [],
      repairs: 0,
      fullerReading: null,
      caveat: null,
      ending: null,
      message: null,
    };
  }

  /** @param {string} json */
  apply(json) {
    const { constants, channels, chunks, events, ...status } = /** @type {Patch} */ (
      JSON.parse(json)
    );
    this.version += 1;
    this.status = status;
    this.constants = constants ?? this.constants;
    const deltas = channels.flatMap((patch, number) => {
      this.channels[number] ??= new Channel(number);
      return this.channels[number].apply(patch);
    });
    deltas.sort((one, other) => one.end - other.end);
    extend(this.deltas, deltas);
    extend(this.chunks, chunks);
    extend(this.events, events);
    this.size = this.deltas.at(-1)?.end ?? 0;
  }

  /** The channels that hold the documents of the answer. */
  get answers() {
    return this.channels.filter((channel) => channel.hasDocument && !channel.aside);
  }

  /**
   * Return the chosen channel. Or else follow the documents: the first that is still arriving at
   * a position, or the last to have begun. With none, return the answer's text.
   * @param {number | null} chosen
   * @param {number} position
   */
  channel(chosen, position = 0) {
    const { answers } = this;
    const begun = answers.filter((channel) => channel.offsetAt(position) > 0);
    return (
      this.channels[chosen ?? -1] ??
      begun.find((channel) => !channel.isDoneAt(position)) ??
      begun.at(-1) ??
      answers[0] ??
      this.channels.find((channel) => channel.kind === "text") ??
      this.channels[0] ??
      NO_CHANNEL
    );
  }

  /**
   * @param {number} position
   * @param {number | null} chosen The number of a channel, or `null` to follow the documents.
   * @returns {Spot}
   */
  at(position, chosen) {
    const channel = this.channel(chosen, position);
    const offset = channel.offsetAt(position);
    const ended = position === this.size && this.status.ending !== null;
    return { timeline: this, channel, position, offset, length: channel.lengthAt(offset), ended };
  }

  /**
   * Return the delta that brought the character before this position.
   * @param {number} position
   */
  deltaAt(position) {
    return lastUpTo(this.deltas, ({ begin }) => begin, position - 1);
  }

  /**
   * Return the next boundary between deltas in a direction.
   * @param {number} position
   * @param {number} direction
   */
  nextBoundary(position, direction) {
    if (direction < 0) return this.deltaAt(position)?.begin ?? 0;
    return this.deltas[countUpTo(this.deltas, ({ end }) => end, position)]?.end ?? this.size;
  }

  /** Where play begins: at the first field, if no more than a bracket and a key come before it. */
  get opening() {
    const channel = this.channel(null);
    const position = channel.positionOf(channel.way("eager").steps[0]?.[0] ?? 0);
    return position <= LONGEST_LEAD_IN ? position : 0;
  }

  /** @param {number} time */
  positionAtTime(time) {
    return lastUpTo(this.deltas, (delta) => delta.time, time)?.end ?? 0;
  }
}

const NO_CHANNEL = new Channel(0);
