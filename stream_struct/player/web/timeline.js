/** @file The stream as Python measured it, grown by patches, and conversions between positions. */

import { countUpTo, lastUpTo } from "./search.js";
import { Trace } from "./trace.js";

/** @import { ChannelPatch, Patch, Shape, WireEvent } from "./types.js" */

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
    this.trace = new Trace(null);
    /** @type {ChannelPatch["fault"]} */
    this.fault = null;
    /** @type {ChannelPatch["scores"]} */
    this.scores = null;
  }

  /** @param {ChannelPatch} patch */
  apply(patch) {
    const names = { text: "Text", reasoning: "Reasoning", tool: patch.name ?? "Tool call" };
    this.kind = patch.kind;
    this.label = names[patch.kind] + (patch.choice ? ` (choice ${patch.choice})` : "");
    this.fault = patch.fault;
    this.scores = patch.scores;
    if (patch.start !== this.trace.start) this.trace = new Trace(patch.start);
    this.trace.apply(patch);
  }

  get hasDocument() {
    return this.kind === "tool" || this.trace.start !== null;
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
    return Math.max(0, Math.min(offset - (this.trace.start ?? 0), this.trace.length));
  }

  /**
   * Return the position at which the document has this length.
   * @param {number} length
   */
  positionOf(length) {
    const offset = (this.trace.start ?? 0) + length;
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
    /** @type {Shape[]} */
    this.shapes = [];
    /** @type {Pick<Patch, "dialect" | "wireIsWhole" | "extractors" | "notes" | "ending" | "message">} */
    this.status = {
      dialect: null,
      wireIsWhole: true,
      extractors: [],
      notes: [],
      ending: null,
      message: null,
    };
  }

  /** @param {Patch} patch */
  apply({ channels, deltas, chunks, events, shapes, ...status }) {
    this.version += 1;
    this.status = status;
    this.shapes = shapes ?? this.shapes;
    for (const [number, patch] of channels.entries()) {
      this.channels[number] ??= new Channel(number);
      this.channels[number].apply(patch);
    }
    for (const chunk of chunks) this.chunks.push(chunk);
    for (const event of events) this.events.push(event);
    for (const [number, text, time, event] of deltas) {
      const channel = this.channels[number];
      const offset = channel.characters.length;
      for (const character of text) channel.characters.push(character);
      const begin = this.size;
      this.size += channel.characters.length - offset;
      const delta = { channel, text, begin, end: this.size, offset, time, event };
      this.deltas.push(delta);
      channel.deltas.push(delta);
    }
  }

  /**
   * Return the chosen channel, or else the first with a document, or else the answer's text.
   * @param {number | null} chosen
   */
  channel(chosen) {
    return (
      this.channels[chosen ?? -1] ??
      this.channels.find((channel) => channel.hasDocument) ??
      this.channels.find((channel) => channel.kind === "text") ??
      this.channels[0] ??
      NO_CHANNEL
    );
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
    const position = channel.positionOf(channel.trace.steps.eager[0]?.[0] ?? 0);
    return position <= LONGEST_LEAD_IN ? position : 0;
  }

  /** @param {number} time */
  positionAtTime(time) {
    return lastUpTo(this.deltas, (delta) => delta.time, time)?.end ?? 0;
  }
}

const NO_CHANNEL = new Channel(0);
