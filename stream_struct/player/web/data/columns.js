/** @file The columns of integers in a patch, and the lists that they extend. */

/** @typedef {string} Packed A JSON array of each integer's difference from the last. */

/**
 * @param {Packed} packed
 * @returns {number[]}
 */
export function integers(packed) {
  const numbers = JSON.parse(packed);
  for (let index = 1; index < numbers.length; index++) numbers[index] += numbers[index - 1];
  return numbers;
}

/**
 * Add the rows of a table to a list.
 * @param {number[][]} rows
 * @param {Packed[]} table
 */
export function extendRows(rows, table) {
  const columns = table.map(integers);
  for (const index of columns[0].keys()) rows.push(columns.map((column) => column[index]));
}

/**
 * Add items to a list, however many: spreading them could overflow the stack.
 * @template Item
 * @param {Item[]} list
 * @param {Item[]} items
 */
export function extend(list, items) {
  for (const item of items) list.push(item);
}
