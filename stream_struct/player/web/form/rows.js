/** @file What a form holds at one moment: the schema's shapes and the trace's values, as a tree. */

import { countUpTo } from "../data/search.js";
import { columnsOf, fits, isRecord } from "./table.js";

/** @import { TraceNode } from "../data/trace.js" */
/** @import { NodeType, Repair, Shape, Spot } from "../types.js" */
/** @import { Window } from "./window.js" */

/** @typedef {"waiting" | "absent" | "arriving" | "held" | "taken back" | "cut off" | "final"} Status */

/**
 * @typedef {object} Row
 * @property {string} path
 * @property {string} key
 * @property {string} label
 * @property {NodeType} type
 * @property {Status} status
 * @property {string} text
 * @property {string} room What has arrived of its text, shown or not.
 * @property {string | null} takenBack
 * @property {string | null} problem
 * @property {boolean} unconfirmed Whether the finished document does not confirm what is shown.
 * @property {Repair[]} repairs Those that reading it took.
 * @property {Shape | null} shape
 * @property {Row[] | null} children `null` for a field.
 * @property {boolean} chips
 * @property {{label: string, width: number, least: number}[] | null} headings If it is drawn as a table.
 * @property {boolean} [overflows] On the root: whether the schema has too many fields to lay out.
 * @property {boolean} current Whether this is the value at the cursor.
 * @property {boolean} ghost Whether it only shows the shape of a list item that may never come.
 */

/**
 * @typedef {object} Place
 * @property {string} path
 * @property {string} key
 * @property {boolean} inList
 * @property {Shape | null} shape
 */

// References can make a small schema stand for an enormous form.
export const MOST_WAITING_ROWS = 300;
const MOST_VALUES_OUT_OF_ORDER = 300;

/**
 * @param {Spot & {limit?: number | null}} spot
 * @param {string} name The way's.
 * @param {Window} window The values to draw.
 * @param {number} room How many ems a table may be wide.
 * @returns {Row | null}
 */
export function buildRows(
  { timeline, channel, length, ended, offset, limit = null },
  name,
  window,
  room = Infinity,
) {
  const way = channel.way(name);
  const { shapes } = timeline.constants;
  const latest = way.trace.latest(length);
  const stopped = ended || channel.faultAt(offset) !== null;
  const isCut = stopped && !channel.trace.cursor(length).done;
  const isMeasured = timeline.version === 1 && timeline.status.ending !== null;
  let [waitingRows, outOfOrder] = [0, 0];

  /**
   * Return the value to draw in one place, if any.
   * @param {TraceNode[]} versions
   */
  function onShow(versions = []) {
    const node = way.onShow(versions, length);
    return node && !way.isGone(node, length) ? node : null;
  }

  /**
   * @param {TraceNode} node
   * @param {Place} place
   * @param {Window} range
   * @returns {Row}
   */
  function valueRow(node, place, range) {
    if (range !== window) outOfOrder += 1;
    const text = way.textAt(node, length);
    const takenBack = way.takenBackAt(node, length);
    /** @type {Status} */
    let status = "arriving";
    if (text !== null && length >= node.end) status = "final";
    else if (isCut) status = "cut off";
    else if (text === null) status = takenBack || !way.isPolicy ? "taken back" : "held";
    const isSuperseded = way.isPolicy && status === "final" && node.repeated !== null;
    const row = {
      ...emptyRow(place, node.type, status),
      text: text ?? "",
      room: text ?? node.textAt(length) ?? "",
      takenBack: takenBack === text ? null : takenBack,
      repairs: node.repairs.filter((one) => one.offset < offset),
      unconfirmed: limit === null && text !== null && (node.isDoubtedAt(length) || isSuperseded),
      problem: status === "final" ? node.problem : null,
      children: node.isField ? null : childRows(node, place, range),
      chips: node.type === "array" && !node.bulky && !holdsGroups(place.shape),
      current: node === latest,
    };
    return tabulate(row, place, isMeasured ? node : null);
  }

  /**
   * Make a list of flat records a table: give it headings, and each record a cell under each.
   * @param {Row} row
   * @param {Place} place
   * @param {TraceNode | null} measured
   * @returns {Row}
   */
  function tabulate(row, place, measured) {
    const columns = row.type === "array" && columnsOf(place.shape, shapes, measured);
    const records = row.children ?? [];
    if (!columns || !fits(columns, room) || records.some(({ type }) => type !== "object"))
      return row;
    const all = new Map(columns.map((column) => [column.key, column]));
    for (const { key, type } of records.flatMap(({ children }) => children ?? [])) {
      if (!all.has(key)) all.set(key, { key, type, width: key.length + 4, least: 0, since: 0 });
    }
    /** @param {Row} record */
    const cells = (record) =>
      [...all.values()].map(
        ({ key, type }) =>
          record.children?.find((cell) => cell.key === key) ??
          asGhost(emptyRow(childPlace(record, key, false), type, "absent")),
      );
    const item = childPlace(place, "0", true);
    const headings = [...all.values()].map(({ key, since, width, least }) => ({
      label: since <= length ? labelOf(childPlace(item, key, false)) : "",
      width,
      least,
    }));
    return { ...row, headings, children: records.map((one) => ({ ...one, children: cells(one) })) };
  }

  /**
   * @param {TraceNode} node
   * @param {Place} place
   * @param {Window} range
   */
  function childRows(node, place, range) {
    const { children, members } = node;
    if (node.textAt(length) === null) return [];
    const inList = node.type === "array";
    const { first, last } = isRecord(node) ? { first: 0, last: Infinity } : range;
    const from = Math.max(0, countUpTo(children, ({ id }) => id, first) - 1);
    const to = countUpTo(children, ({ id }) => id, last);
    /** @type {Map<string, Row>} */
    const begun = new Map();
    for (const child of children.slice(from, to)) {
      if (onShow(child.versions) !== child) continue;
      begun.set(child.key, valueRow(child, childPlace(place, child.key, inList), range));
    }
    const status = length >= node.end || stopped ? "absent" : "waiting";
    if (inList) {
      const unstarted = status === "waiting" && !begun.size;
      return unstarted ? ghostRows(place, []) : [...begun.values()];
    }
    /** @type {Row[]} */
    const known = [];
    for (const [key] of place.shape?.properties ?? []) {
      const [member, inner] = [onShow(members?.get(key)), childPlace(place, key, false)];
      let row = begun.get(key) ?? null;
      begun.delete(key);
      if (!member) row ??= waitingRow(inner, status, []);
      else if (known.length) row ??= earlyRow(member, inner);
      if (row) known.push(row);
    }
    return [...known, ...begun.values()];
  }

  /**
   * Draw a value from before the window, since the schema puts it below one that is drawn.
   * @param {TraceNode} node
   * @param {Place} place
   */
  function earlyRow(node, place) {
    const left = MOST_VALUES_OUT_OF_ORDER - outOfOrder;
    if (node.id >= window.first || left <= 0) return null;
    return valueRow(node, place, { first: node.id, last: Math.min(node.id + left, window.last) });
  }

  /**
   * @param {Place} place
   * @param {Status} status
   * @param {Shape[]} enclosing Stops a recursive schema.
   * @returns {Row | null}
   */
  function waitingRow(place, status, enclosing) {
    const { shape } = place;
    if (!shape || enclosing.includes(shape) || ++waitingRows > MOST_WAITING_ROWS) return null;
    const row = emptyRow(place, shape.type ?? "string", status);
    const inner = [...enclosing, shape];
    if (shape.type === "array") {
      row.children = status === "waiting" ? ghostRows(place, inner) : [];
      row.chips = !holdsGroups(shape);
    } else if (shape.type === "object") {
      row.children = shape.properties.flatMap(
        ([key]) => waitingRow(childPlace(place, key, false), status, inner) ?? [],
      );
    }
    return tabulate(row, place, null);
  }

  /**
   * Keep room for a list's first card, so that the form does not shift when it comes.
   * @param {Place} place
   * @param {Shape[]} enclosing
   */
  function ghostRows(place, enclosing) {
    const row =
      holdsGroups(place.shape) && waitingRow(childPlace(place, "0", true), "waiting", enclosing);
    return row ? [asGhost(row)] : [];
  }

  /** @param {Shape | null} shape */
  function holdsGroups(shape) {
    const type = shapes[shape?.items ?? -1]?.type;
    return type === "object" || type === "array";
  }

  /**
   * @param {Pick<Place, "path" | "shape">} parent
   * @param {string} key
   * @param {boolean} inList
   * @returns {Place}
   */
  function childPlace({ path, shape }, key, inList) {
    const number = inList ? shape?.items : shape?.properties.find(([name]) => name === key)?.[1];
    const step = key.replaceAll("~", "~0").replaceAll("/", "~1");
    return { path: `${path}/${step}`, key, inList, shape: shapes[number ?? -1] ?? null };
  }

  const root = onShow(way.trace.roots);
  const place = { path: "", key: "value", inList: false, shape: shapes.at(0) ?? null };
  const row = root
    ? valueRow(root, place, window)
    : waitingRow(place, stopped ? "absent" : "waiting", []);
  return row && { ...row, overflows: waitingRows > MOST_WAITING_ROWS };
}

/**
 * Empty a row and all below it. What is left lines up with the same row in another form.
 * @param {Row} row
 * @param {Status} status
 * @returns {Row}
 */
export function emptied(row, status) {
  const inner = row.children?.map((child) => emptied(child, status)) ?? null;
  const children = row.type === "array" ? (inner?.map(asGhost) ?? null) : inner;
  return { ...row, status, children, text: "", takenBack: null, problem: null, repairs: [] };
}

/** @param {Place} place */
function labelOf({ key, inList, shape }) {
  return inList ? `${Number(key) + 1}` : (shape?.title ?? readable(key));
}

/**
 * @param {Place} place
 * @param {NodeType} type
 * @param {Status} status
 * @returns {Row}
 */
function emptyRow(place, type, status) {
  const { path, key, shape } = place;
  const blank = {
    text: "",
    room: "",
    takenBack: null,
    problem: null,
    children: null,
    headings: null,
  };
  const flags = { unconfirmed: false, chips: false, current: false, ghost: false };
  return { path, key, label: labelOf(place), type, status, shape, ...blank, ...flags, repairs: [] };
}

/**
 * @param {Row} row
 * @returns {Row}
 */
function asGhost(row) {
  return { ...row, ghost: true, children: row.children?.map(asGhost) ?? null };
}

/**
 * Turn `wind_speed` or `windSpeed` into "Wind speed". Any other kind of key is shown as it is.
 * @param {string} key
 */
function readable(key) {
  if (!/^[a-z][A-Za-z0-9]*([_-][A-Za-z0-9]+)*$/.test(key)) return key || "(empty key)";
  const words = key
    .replace(/[_-]/g, " ")
    .replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (c) => ` ${c.toLowerCase()}`);
  return words[0].toUpperCase() + words.slice(1);
}
