/** @file The values of a document as Python traced them, and what each reads at a given length. */

import { integers } from "./columns.js";
import { countUpTo, lastUpTo } from "./search.js";

/** @import { NodeType, Repair, TracePatch } from "../types.js" */

/**
 * @typedef {object} Draft A text that a value took on, or `null` for none, and how it then grew.
 * @property {number} at
 * @property {string | null} text All that it grew to.
 * @property {{at: number, index: number, text: string, spelt: boolean}[]} runs
 */

const LONGEST_CHIP = 28;
const PAIR = /[\ud800-\udbff]/;

/** One value. Lengths that have not come yet are `Infinity`. */
export class TraceNode {
  /**
   * @param {number} parent
   * @param {string} key
   * @param {NodeType} type
   * @param {number} begin
   * @param {Trace} trace
   */
  constructor(parent, key, type, begin, { nodes, roots }) {
    this.id = nodes.length;
    this.key = key;
    this.type = type;
    this.begin = begin;
    this.end = Infinity;
    this.isField = type !== "object" && type !== "array";
    /** Whether the children are too large to draw as chips. */
    this.bulky = false;
    /** @type {TraceNode | null} */
    this.parent = parent < 0 ? null : nodes[parent];
    /** @type {TraceNode[]} */
    this.children = [];
    /** @type {Map<string, TraceNode[]> | null} The values that each key or index has had. */
    this.members = this.isField ? null : new Map();
    /** @type {TraceNode[]} All the values that have had this place, as with a repeated key. */
    this.versions = this.parent ? (this.parent.members?.get(key) ?? []) : roots;
    /** @type {Draft[]} */
    this.drafts = this.isField && type !== "string" ? [] : [{ at: begin, text: "", runs: [] }];
    /** @type {string | null} Why the schema rejects it. */
    this.problem = null;
    /** @type {number[]} Where the finished document stops confirming it, starts to, and so on. */
    this.doubts = [];
    /** @type {Repair[]} */
    this.repairs = [];
    this.versions.push(this);
    this.parent?.members?.set(key, this.versions);
    this.parent?.children.push(this);
    if (this.parent && !this.isField) this.parent.bulky = true;
  }

  /**
   * @param {number} at
   * @param {TracePatch["edits"]["kinds"][number]} kind
   * @param {string | null} text
   * @param {number} kept How much of the last string one that is set begins with.
   */
  edit(at, kind, text, kept) {
    let draft = this.drafts[this.drafts.length - 1];
    if (kind === "set") {
      const earlier = (kept && this.drafts.findLast((one) => one.text !== null)?.text) || "";
      draft = { at, text: text === null ? null : head(earlier, kept) + text, runs: [] };
      this.drafts.push(draft);
    } else if (draft.text !== null && text !== null) {
      draft.runs.push({ at, index: draft.text.length, text, spelt: kind === "spell" });
      draft.text += text;
    }
    const isLong = this.type === "string" && (draft.text?.length ?? 0) > LONGEST_CHIP;
    if (this.parent && isLong) this.parent.bulky = true;
  }

  /** Where the value's own text stops: a number is final only one character later. */
  get stop() {
    return this.type === "number" ? this.end - 1 : this.end;
  }

  /** @returns {TraceNode | null} This value, or one around it, if a repeated key will replace it. */
  get repeated() {
    return this.versions.at(-1) === this ? (this.parent?.repeated ?? null) : this;
  }

  /**
   * Return what the value reads, or `null` for nothing. A container reads "".
   * @param {number} length
   */
  textAt(length) {
    const draft = lastUpTo(this.drafts, ({ at }) => at, length);
    if (!draft?.runs.length || draft.text === null || length >= this.end)
      return draft?.text ?? null;
    const run = lastUpTo(draft.runs, ({ at }) => at, length);
    if (!run) return draft.text.slice(0, draft.runs[0].index);
    const added = run.spelt ? head(run.text, length - run.at + 1) : run.text;
    return draft.text.slice(0, run.index + added.length);
  }

  /**
   * Return the last text that the value read and then lost, between two lengths.
   * @param {number} since
   * @param {number} length
   */
  takenBackAt(since, length) {
    for (let index = countUpTo(this.drafts, ({ at }) => at, length) - 1; index > 0; index--) {
      if (this.drafts[index].at <= since) break;
      const { text } = this.drafts[index - 1];
      if (text) return text;
    }
    return null;
  }

  /**
   * Whether the finished document fails to confirm what the value reads.
   * @param {number} length
   */
  isDoubtedAt(length) {
    return countUpTo(this.doubts, (at) => at, length) % 2 === 1;
  }
}

/** A tree of values, numbered in order of arrival. */
export class Trace {
  constructor() {
    /** @type {TraceNode[]} */
    this.nodes = [];
    /** @type {TraceNode[]} */
    this.roots = [];
  }

  /** @param {TracePatch} patch */
  apply({ nodes, edits, problems, doubts, ...patch }) {
    const begins = integers(nodes.begins);
    for (const [n, parent] of integers(nodes.parents).entries())
      this.nodes.push(new TraceNode(parent, `${nodes.keys[n]}`, nodes.types[n], begins[n], this));
    const [lengths, kept] = [integers(edits.lengths), integers(edits.kept)];
    for (const [n, id] of integers(edits.nodes).entries())
      this.nodes[id].edit(lengths[n], edits.kinds[n], edits.texts[n], kept[n]);
    const ends = integers(patch.ends);
    for (const [n, id] of integers(patch.touched).entries()) {
      const node = this.nodes[id];
      node.end = ends[n] || Infinity;
      node.problem = problems[id] ?? null;
      node.doubts = doubts[id] ?? [];
    }
  }

  /**
   * Return the last value to have begun.
   * @param {number} length
   */
  latest(length) {
    return lastUpTo(this.nodes, (node) => node.begin, length);
  }

  /**
   * Describe the cursor's place: the open values, outermost first; whether the document has
   * ended; and how much of its text belongs to values that have.
   * @param {number} length
   */
  cursor(length) {
    /** @type {TraceNode[]} */
    const open = [];
    for (let node = this.latest(length) ?? null; node; node = node.parent) {
      if (node.end > length) open.unshift(node);
    }
    const container = open.findLast((node) => !node.isField);
    const finished = container && lastUpTo(container.children, (node) => node.end, length);
    const done = length >= (this.nodes[0]?.end ?? Infinity);
    return { open, done, settled: done ? length : (finished?.stop ?? container?.begin ?? 0) };
  }
}

/**
 * Return the first characters of a text, counted in code points as Python does.
 * @param {string} text
 * @param {number} count
 */
function head(text, count) {
  return PAIR.test(text) ? Array.from(text).slice(0, count).join("") : text.slice(0, count);
}
