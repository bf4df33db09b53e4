/** @file What a learner has done in each tour, kept in this browser. Their code is in `drafts.js`. */

/**
 * @typedef {object} Attempt How far the learner has come with one exercise.
 * @property {number} hints How many they have asked for.
 * @property {boolean} showsSolution
 * @property {string | null} passed The last code that passed.
 *
 * @typedef {object} Progress By the keys in a lesson's `questions` and `exercises`.
 * @property {Record<string, string>} answers
 * @property {Record<string, Attempt>} attempts
 * @property {boolean} [isUnsaved] The browser would not store it, so it lasts only until a reload.
 */

// A later release that stores something else must use another version, and convert what it finds.
const PREFIX = "stream_struct progress v1";

/** @type {Map<string, Progress>} By the tour's title. The player asks at every frame. */
const known = new Map();

/** @type {() => Progress} */
const nothing = () => ({ answers: {}, attempts: {} });

/**
 * @param {string} tour
 * @returns {Progress}
 */
function load(tour) {
  try {
    const { answers, attempts } = JSON.parse(localStorage.getItem(`${PREFIX} ${tour}`) ?? "{}");
    return { answers: { ...answers }, attempts: { ...attempts } };
  } catch {
    return nothing(); // the storage is blocked, or holds something else
  }
}

/**
 * Return the progress in a tour. It is the same object until something changes.
 * @param {string} tour
 */
export function readProgress(tour) {
  const progress = known.get(tour) ?? load(tour);
  known.set(tour, progress);
  return progress;
}

/**
 * @param {string} tour
 * @param {(progress: Progress) => void} change
 */
export function updateProgress(tour, change) {
  // Another tab may have saved more since this one last looked.
  const { answers, attempts } = readProgress(tour).isUnsaved ? readProgress(tour) : load(tour);
  const next = structuredClone({ answers, attempts });
  change(next);
  try {
    localStorage.setItem(`${PREFIX} ${tour}`, JSON.stringify(next));
    known.set(tour, next);
  } catch {
    known.set(tour, { ...next, isUnsaved: true });
  }
}

/** @param {string} tour */
export function forgetProgress(tour) {
  updateProgress(tour, (progress) => Object.assign(progress, nothing()));
}
