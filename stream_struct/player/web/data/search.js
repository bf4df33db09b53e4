/** @file Binary search, since every lookup by position happens on each animation frame. */

/**
 * Count the leading items whose key is at most `limit`. The keys must not decrease.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} key
 * @param {number} limit
 */
export function countUpTo(items, key, limit) {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (key(items[middle]) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Return the last item whose key is at most `limit`.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} key
 * @param {number} limit
 * @returns {Item | undefined}
 */
export function lastUpTo(items, key, limit) {
  return items[countUpTo(items, key, limit) - 1];
}
