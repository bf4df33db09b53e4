/** @file One way of rendering a document: which of its values are on screen at a given length. */

import { extend, extendRows, integers } from "./columns.js";
import { countUpTo, lastUpTo } from "./search.js";
import { Trace } from "./trace.js";

/** @import { TraceNode } from "./trace.js" */
/** @import { Step, TracePatch, WayPatch } from "../types.js" */

/** @typedef {Omit<WayPatch, "name" | "trace" | "shown" | "steps" | "notches" | "replaced" | "reasons">} Summary */

export class Way {
  #trace;
  /** @type {TracePatch[]} */
  #unread = [];

  /**
   * @param {string} name
   * @param {Trace | null} document A policy draws on its values. Any other way has its own.
   */
  constructor(name, document) {
    this.name = name;
    this.isPolicy = document !== null;
    this.#trace = document ?? new Trace();
    /** @type {number[]} The length at which each value comes on screen, by its number. */
    this.shown = [];
    /** @type {Step[]} Each change in the number of fields on screen. */
    this.steps = [];
    /** @type {Step[]} The steps at which a field leaves the screen. */
    this.notches = [];
    /** @type {Step[]} Where a value gives way to another, which leaves no notch. */
    this.replaced = [];
    /** @type {number[]} For a policy, the number of a reason at each of the channel's checkpoints. */
    this.reasons = [];
    /** @type {Summary} */
    this.summary = {
      accepted: 0,
      tried: null,
      sampled: false,
      warning: "",
      release: "",
      scores: null,
    };
  }

  /** Its values, which are built only once a form shows them: the chart needs none. */
  get trace() {
    if (this.#unread.length) for (const patch of this.#unread.splice(0)) this.#trace.apply(patch);
    return this.#trace;
  }

  /** @param {WayPatch} patch */
  apply({ name: _, trace, shown, steps, notches, replaced, reasons, ...summary }) {
    if (trace) this.#unread.push(trace);
    extend(this.shown, integers(shown));
    extendRows(this.steps, steps);
    extendRows(this.notches, notches);
    extendRows(this.replaced, replaced);
    extend(this.reasons, integers(reasons));
    this.summary = summary;
  }

  /**
   * Return what is shown of a value, or `null` for nothing. A container shows as "".
   * @param {TraceNode} node
   * @param {number} length
   */
  textAt(node, length) {
    return length >= (this.shown[node.id] ?? Infinity) ? node.textAt(length) : null;
  }

  /**
   * Of the values that one place has had, return the one on screen, or else the last to have begun.
   * @param {TraceNode[]} versions
   * @param {number} length
   */
  onShow(versions, length) {
    const count = countUpTo(versions, ({ id }) => this.shown[id] ?? Infinity, length);
    const latest = versions.slice(Math.max(count - 2, 0), count); // behind a notch is the one before
    return (
      latest.findLast((node) => node.textAt(length) !== null) ??
      lastUpTo(versions, ({ begin }) => begin, length)
    );
  }

  /**
   * Return what was on screen in a value's place before, and was taken back.
   * @param {TraceNode} node
   * @param {number} length
   */
  takenBackAt(node, length) {
    const since = this.shown[node.id] ?? Infinity;
    const earlier = lastUpTo(node.versions, ({ id }) => id, node.id - 1);
    const replaced = earlier?.drafts.findLast(({ text }) => text !== null)?.text;
    return node.takenBackAt(since, length) ?? (replaced || null);
  }

  /**
   * Whether a value has left the screen for good, as half a key does. A policy's never has: what
   * it hides, it is still reading.
   * @param {TraceNode} node
   * @param {number} length
   */
  isGone(node, length) {
    const last = node.drafts.at(-1);
    return !this.isPolicy && last?.text === null && last.at <= length;
  }

  /**
   * Return the outermost value that has begun and is not on screen yet.
   * @param {number} length
   */
  held(length) {
    const node = this.trace.nodes.at(countUpTo(this.shown, (at) => at, length));
    return node && node.begin <= length ? node : null;
  }

  /** @param {number} length */
  fieldsAt(length) {
    return lastUpTo(this.steps, ([at]) => at, length)?.[1] ?? 0;
  }
}
