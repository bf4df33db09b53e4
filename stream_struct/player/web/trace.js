/** @file One document as Python traced it, and lookups of what it shows at a given length. */

import { countUpTo, lastUpTo } from "./search.js";

/** @import { ChannelPatch, Draft, NodeRow, Policy, Step, Verdict, Way } from "./types.js" */

/** @type {Policy[]} */
export const POLICIES = ["eager", "growing", "stable"];

const LONGEST_CHIP = 28;

/** One value of the document. Lengths that have not come yet are `Infinity`. */
export class TraceNode {
  /**
   * @param {NodeRow} row
   * @param {TraceNode[]} nodes
   */
  constructor([id, parent, key, type, begin, , , , , replaces], nodes) {
    this.id = id;
    this.key = key;
    this.type = type;
    this.begin = begin;
    this.end = Infinity;
    this.shown = { eager: Infinity, growing: Infinity, stable: Infinity };
    this.text = "";
    this.isField = type !== "object" && type !== "array";
    /** Whether the children are too large to draw as chips. */
    this.bulky = false;
    /** @type {TraceNode | null} */
    this.parent = parent === null ? null : nodes[parent];
    /** @type {TraceNode | null} */
    this.replaces = replaces === null ? null : nodes[replaces];
    /** @type {TraceNode[]} */
    this.children = [];
    /** @type {Map<string, TraceNode> | null} The latest value of each key of an object. */
    this.members = type === "object" ? new Map() : null;
    /** @type {Draft[]} */
    this.drafts = [];
    /** @type {{at: number, index: number, text: string, size: number}[]} */
    this.runs = [];
    /** @type {string | null} */
    this.problem = null;
    this.parent?.children.push(this);
    this.parent?.members?.set(key, this);
    if (this.parent && !this.isField) this.parent.bulky = true;
  }

  /** @param {NodeRow} row */
  update([, , , , , end, shown, text, drafts, , problem]) {
    this.end = end ?? Infinity;
    for (const [index, policy] of POLICIES.entries()) this.shown[policy] = shown[index] ?? Infinity;
    this.text = text ?? this.text;
    this.drafts = drafts;
    this.problem = problem;
  }

  /**
   * @param {number} at
   * @param {string} text
   */
  append(at, text) {
    this.runs.push({ at, index: this.text.length, text, size: Array.from(text).length });
    this.text += text;
    if (this.parent && this.text.length > LONGEST_CHIP) this.parent.bulky = true;
  }

  /** Where the value's own text stops: a number is final only one character later. */
  get stop() {
    return this.type === "number" ? this.end - 1 : this.end;
  }

  /**
   * Return what a policy shows of the value, or `null` for nothing. A container shows as "".
   * @param {number} length
   * @param {Policy} policy
   */
  textAt(length, policy) {
    if (length < this.shown[policy]) return null;
    if (length >= this.end || !this.isField) return this.text;
    if (this.type === "number") return lastUpTo(this.drafts, ([at]) => at, length)?.[1] ?? null;
    const run = lastUpTo(this.runs, ({ at }) => at, length);
    if (!run) return "";
    const count = Math.min(run.size, length - run.at + 1);
    const plain = run.size === run.text.length;
    const units = plain ? count : Array.from(run.text).slice(0, count).join("").length;
    return this.text.slice(0, run.index + units);
  }

  /**
   * Return the last value that `eager` showed for this number and then took back.
   * @param {number} length
   */
  takenBackAt(length) {
    const earlier = countUpTo(this.drafts, ([at]) => at, length) - 1;
    return this.drafts.slice(0, Math.max(earlier, 0)).findLast(([, text]) => text)?.[1] ?? null;
  }

  /**
   * Return how much of the text a repair keeps of this open scalar, or `null` for none of it.
   * @param {number} length
   */
  keptAt(length) {
    if (this.type !== "string") return this.textAt(length, "eager") === null ? null : length;
    const run = lastUpTo(this.runs, ({ at }) => at, length);
    return run ? Math.min(length, run.at + run.size - 1) : this.begin;
  }
}

export class Trace {
  /** @param {number | null} start The channel offset where the document starts. */
  constructor(start) {
    this.start = start;
    this.length = 0;
    /** @type {TraceNode[]} */
    this.nodes = [];
    /** @type {Record<Way, Step[]>} */
    this.steps = { eager: [], growing: [], stable: [], "json.loads": [] };
    /** @type {Verdict[]} */
    this.verdicts = [];
    /** @type {Record<Way, number>} */
    this.accepted = { eager: 0, growing: 0, stable: 0, "json.loads": 0 };
  }

  /** @param {ChannelPatch} patch */
  apply(patch) {
    this.length = patch.length;
    this.accepted = patch.accepted;
    for (const row of patch.nodes) {
      const [id] = row;
      this.nodes[id] ??= new TraceNode(row, this.nodes);
      this.nodes[id].update(row);
    }
    for (const [node, at, text] of patch.runs) this.nodes[node].append(at, text);
    for (const policy of POLICIES)
      for (const step of patch.steps[policy]) this.steps[policy].push(step);
    for (const verdict of patch.verdicts) {
      const [length, , fields] = verdict;
      const line = this.steps["json.loads"];
      if (fields !== (line.at(-1)?.[1] ?? 0)) line.push([length, fields]);
      this.verdicts.push(verdict);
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
   * Describe the cursor's place: the open values, outermost first; the value that finished last
   * in the innermost open container; and how much of the text can no longer change what it means.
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
    return {
      open,
      finished,
      done,
      settled: done ? length : (finished?.stop ?? container?.begin ?? 0),
    };
  }

  /**
   * Return what `json.loads` said of this prefix or, among sampled ones, of the nearest.
   * @param {number} length
   * @param {number} everyPrefixUpTo
   * @returns {{length: number, error: string | null} | null}
   */
  verdictAt(length, everyPrefixUpTo) {
    const index = countUpTo(this.verdicts, ([at]) => at, length);
    const [before, after] = [this.verdicts[index - 1], this.verdicts[index]];
    if (!before) return null;
    if (length <= everyPrefixUpTo) return { length, error: before[1] };
    // A success that lies ahead is never quoted, however near.
    const nearest = after?.[1] && after[0] - length < length - before[0] ? after : before;
    return { length: nearest[0], error: nearest[1] };
  }
}
