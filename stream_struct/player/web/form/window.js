/** @file Which of a long document's values a form draws. Values are numbered in order of arrival. */

import { isRecord } from "./table.js";

/** @import { TraceNode } from "../data/trace.js" */

/** @typedef {{first: number, last: number}} Window */

// A window's start moves in strides, so that it seldom moves. Chips re-wrap when it does.
const STRIDE = 8;
const CHIP_STRIDE = 80;
const CHIPS_PER_LINE = 10;
const LINES_PER_HEADING = 0.7;

/** @param {TraceNode | undefined} node */
const isChip = (node) => node?.parent?.type === "array" && !node.parent.bulky;

/** @param {TraceNode} node */
function leastLines(node) {
  if (isRecord(node.parent)) return 0; // it may be a cell of a table
  if (isChip(node)) return 1 / CHIPS_PER_LINE;
  return node.isField || isRecord(node) ? 1 : LINES_PER_HEADING;
}

/**
 * Return the window of at most `size` values that ends at the latest.
 * @param {TraceNode[]} nodes
 * @param {number} latest
 * @param {number} size
 * @param {(id: number) => boolean} isGone A value that has left the screen takes no room.
 * @returns {Window}
 */
export function fullWindow(nodes, latest, size, isGone) {
  let earliest = latest + 1;
  for (let room = size; earliest > 0 && room > 0; ) room -= isGone(--earliest) ? 0 : 1;
  const stride = isChip(nodes[earliest]) ? Math.min(CHIP_STRIDE, size / 3) : STRIDE;
  return { first: Math.ceil(earliest / stride) * stride, last: latest };
}

/**
 * Return the end of a window: as much as fills some lines, and no part of a row of chips.
 * @param {TraceNode[]} nodes
 * @param {Window} window
 * @param {number} lines
 * @param {(id: number) => boolean} isGone
 * @returns {Window}
 */
export function screenful(nodes, window, lines, isGone) {
  let first = window.last;
  for (let filled = 0; first > window.first && filled < lines; first--) {
    if (!isGone(first)) filled += leastLines(nodes[first]);
  }
  first -= first % STRIDE;
  while (first > window.first && isChip(nodes[first])) first--;
  return { first: Math.max(first, window.first), last: window.last };
}

/**
 * Return the window half a page before or after one, so that what is being read stays drawn.
 * @param {Window} window
 * @param {number} direction
 * @param {number} size
 * @returns {Window}
 */
export function page({ first, last }, direction, size) {
  const from = Math.max(0, direction < 0 ? first - size / 2 : last + 1 - size / 2);
  return { first: from, last: from + size - 1 };
}
