/** @file Finds a place for each line's name: near its line, clear of all lines and of other names. */

/** @typedef {{left: number, top: number, width: number, height: number}} Box */
/** @typedef {Box & {x: number, y: number}} Label With the point of its line that it leads to. */

const COLUMN = 4;
const PLACES = 48;
const GAPS = [6, 14, 24, 34, 48, 66, 90];
// A line that is this far from the others is plainly the one that is meant.
const APART = 12;

/**
 * All measures are pixels from the top left of the plot.
 * @param {{yAt: (x: number) => number, width: number}[]} lines With the width of each one's name.
 * @param {{width: number, height: number}} plot
 * @param {number} height That of a name.
 * @returns {Label[]}
 */
export function placeLabels(lines, plot, height) {
  const columns = Math.floor(plot.width / COLUMN) + 1;
  const courses = lines.map(({ yAt }) =>
    Array.from({ length: columns }, (_, n) => yAt(n * COLUMN)),
  );
  /** @type {Label[]} */
  const placed = [];

  /** @param {Box} box */
  function linesThrough({ left, top, width, height }) {
    const from = Math.max(0, Math.floor(left / COLUMN));
    return courses.filter((course) => {
      const span = course.slice(from, Math.ceil((left + width) / COLUMN) + 1);
      return Math.min(...span) < top + height && Math.max(...span) > top;
    }).length;
  }

  /**
   * @param {Label} label
   * @param {number[]} course
   */
  function cost(label, course) {
    const column = label.x / COLUMN;
    const distances = courses.map((one) => (one === course ? APART : one[column] - label.y));
    const apart = Math.min(...distances.map(Math.abs));
    const clashes = placed.filter((one) => overlap(withLeader(one), withLeader(label))).length;
    const outside = label.top < 0 || label.top + height > plot.height;
    const leader = withLeader(label);
    const crossed = courses.filter(
      (one) =>
        one !== course && one[column] > leader.top && one[column] < leader.top + leader.height,
    );
    const nearARiser = course[column - 1] !== course[column + 1];
    return (
      1000 * (clashes + Number(outside)) +
      300 * linesThrough(label) +
      8 * (APART - apart) +
      12 * Number(nearARiser) +
      60 * crossed.length +
      leader.height +
      20 * Math.abs(label.x / plot.width - 0.6)
    );
  }

  for (const [index, { width }] of lines.entries()) {
    const course = courses[index];
    const candidates = [];
    for (let column = 1; column < columns; column += Math.ceil(columns / PLACES)) {
      const [x, y] = [column * COLUMN, course[column]];
      // Lines rise to the right, so there is room above and before a point, or below and after it.
      for (const gap of GAPS) {
        for (const [start, top] of [
          [x + COLUMN - width, y - gap - height],
          [x - COLUMN, y + gap],
        ]) {
          const left = Math.max(0, Math.min(start, plot.width - width));
          const label = { left, top, width, height, x, y };
          candidates.push({ label, cost: cost(label, course) });
        }
      }
    }
    placed.push(candidates.reduce((best, one) => (one.cost < best.cost ? one : best)).label);
  }
  return placed;
}

/**
 * @param {Label} label
 * @returns {Box}
 */
function withLeader({ left, top, width, height, y }) {
  const highest = Math.min(top, y);
  return { left, top: highest, width, height: Math.max(top + height, y) - highest };
}

/**
 * @param {Box} one
 * @param {Box} other
 */
export function overlap(one, other) {
  return (
    one.left < other.left + other.width &&
    other.left < one.left + one.width &&
    one.top < other.top + other.height &&
    other.top < one.top + one.height
  );
}
