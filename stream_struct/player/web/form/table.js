/** @file Which lists are drawn as tables, and with what columns. */

/** @import { TraceNode } from "../data/trace.js" */
/** @import { NodeType, Shape } from "../types.js" */

/**
 * @typedef {object} Column
 * @property {string} key
 * @property {NodeType} type
 * @property {number} width The characters that it would like room for.
 * @property {number} least Those that it needs: a string can wrap, but a number or a heading cannot.
 * @property {number} since The length at which it is known, which is 0 if the schema names it.
 */

const MOST_COLUMNS = 8;
const LONGEST_CELL = 80;
/** @type {Partial<Record<NodeType, {width: number, least: number}>>} */
const USUAL = {
  string: { width: 16, least: 8 },
  number: { width: 8, least: 5 },
  boolean: { width: 11, least: 9 },
  null: { width: 6, least: 4 },
};
const EMS_PER_CHARACTER = 0.56;
const EMS_AROUND_A_CELL = 1.1;

/** @type {WeakMap<TraceNode, Column[] | null>} */
const surveyed = new WeakMap();

/**
 * Return the columns of a list of flat records, or `null` for any other list.
 *
 * A list must not change its look as it fills. So only a list that has been measured to its end is
 * judged by its values; one that is live goes by its schema alone.
 * @param {Shape | null} list
 * @param {Shape[]} shapes
 * @param {TraceNode | null} measured
 * @returns {Column[] | null}
 */
export function columnsOf(list, shapes, measured) {
  if (!measured) return survey(list, shapes, []);
  if (!surveyed.has(measured)) surveyed.set(measured, survey(list, shapes, measured.children));
  return surveyed.get(measured) ?? null;
}

/** @param {TraceNode | null | undefined} node Whether it could be a row of a table. */
export function isRecord(node) {
  if (node?.type !== "object" || node.parent?.type !== "array") return false;
  return node.children.length <= MOST_COLUMNS && node.children.every(({ isField }) => isField);
}

/**
 * @param {Column[]} columns
 * @param {number} room In ems.
 */
export function fits(columns, room) {
  const needs = columns.map(({ least }) => least * EMS_PER_CHARACTER + EMS_AROUND_A_CELL);
  return needs.reduce((sum, ems) => sum + ems) <= room;
}

/** @param {TraceNode} node Another parser may show half a key for a while. */
const lasts = (node) => node.textAt(Infinity) !== null;

/**
 * @param {Shape | null} list
 * @param {Shape[]} shapes
 * @param {TraceNode[]} records
 */
function survey(list, shapes, records) {
  /** @type {Map<string, Column>} */
  const columns = new Map();
  /** @type {(key: string, type: NodeType | null, since: number, length: number) => boolean} */
  const add = (key, type, since, length) => {
    const usual = type && USUAL[type];
    if (!type || !usual || length > LONGEST_CELL) return false;
    const column = columns.get(key) ?? { key, type, ...usual, since };
    const heading = Math.max(...key.split(/[\s_-]/, 9).map((word) => word.length));
    column.least = Math.max(column.least, 0.85 * heading, type === "string" ? 0 : length);
    column.width = Math.max(column.width, heading, Math.min(length + 2, 2 * usual.width));
    return columns.set(key, column).size <= MOST_COLUMNS;
  };
  const planned = shapes[list?.items ?? -1]?.properties ?? [];
  const isFlat =
    planned.every(([key, number]) => add(key, shapes[number].type, 0, 0)) &&
    records
      .filter(lasts)
      .every(
        ({ type, children }) =>
          type === "object" &&
          children
            .filter(lasts)
            .every((one) => add(one.key, one.type, one.begin, one.textAt(Infinity)?.length ?? 0)),
      );
  return isFlat && columns.size > 1 ? [...columns.values()] : null;
}
