/** @file The learner's work in a tour: how much is done, and the ways to resume, keep or erase it. */

import { button, el, saveFile, setText } from "../dom.js";
import { readDraft, writeDraft } from "../editor/drafts.js";
import { forgetProgress, readProgress } from "./progress.js";
import { forgetRevealed } from "./question.js";

/** @import { Controls, Lesson } from "../types.js" */

const FILE_NAME = "my_parser.py";
const NOT_SAVED = "This browser will not keep your progress.";

/**
 * Return the code of this lesson's exercise, or else of the furthest one that has been worked on.
 * @param {Lesson} lesson
 */
function latestWork({ tour, number, exercise, exercises }) {
  if (exercise) return { lesson: number, code: readDraft(exercises[number]) ?? exercise.starter };
  const { attempts } = readProgress(tour);
  return Object.entries(exercises)
    .map(([lesson, key]) => ({ lesson, code: readDraft(key) ?? attempts[key]?.passed ?? "" }))
    .findLast(({ code }) => code);
}

/**
 * List the tour's questions and exercises, each with whether the learner has done it.
 * @param {Lesson} lesson
 * @param {boolean} canRun With no editor, an exercise cannot be passed, so it does not count.
 */
function tasksOf({ tour, questions, exercises }, canRun) {
  const { answers, attempts } = readProgress(tour);
  return [
    ...Object.entries(questions).map(([n, key]) => ({ number: Number(n), isDone: key in answers })),
    ...Object.entries(canRun ? exercises : {}).map(([n, key]) => ({
      number: Number(n),
      isDone: Boolean(attempts[key]?.passed),
    })),
  ];
}

/** @param {Lesson} lesson */
function download(lesson) {
  const work = latestWork(lesson);
  if (!work) return;
  // The note comes last, so that the lines keep the numbers that they have in the editor.
  const note = `# My work on lesson ${work.lesson} of: ${lesson.tour.replace(/[\s\0]+/g, " ")}`;
  saveFile(FILE_NAME, `${work.code.trimEnd()}\n\n\n${note}\n`);
}

/**
 * @param {Controls} controls
 * @param {() => void} onErased
 */
export function createWork(controls, onErased) {
  /** @type {Lesson} */
  let lesson;
  let firstUndone = 0;

  const tally = el("span", "footnote");
  const resume = button("", () => controls.turn(firstUndone - lesson.number));
  const save = button("Download my work", () => download(lesson));
  save.title = `Save your code as ${FILE_NAME}`;
  const reset = button("Reset progress", () => showConfirmation(true, keep));
  const keep = button("Keep them", () => showConfirmation(false, reset));
  const erase = button("Erase", () => {
    for (const id of Object.keys(readProgress(lesson.tour).attempts)) writeDraft(id, null);
    forgetProgress(lesson.tour);
    forgetRevealed(lesson.tour);
    showConfirmation(false);
    onErased();
  });
  erase.classList.add("ss-unsafe");
  const usual = el("div", "cluster", tally, resume, save, reset);
  const confirmation = el(
    "div",
    "cluster",
    "Erase all your answers and code in this tour?",
    erase,
    keep,
  );
  const element = el("div", "work", usual, confirmation);

  /**
   * @param {boolean} isShown
   * @param {HTMLElement} [focused]
   */
  function showConfirmation(isShown, focused) {
    [usual.hidden, confirmation.hidden] = [isShown, !isShown];
    focused?.focus();
  }

  return {
    element,
    /** @param {Lesson} next */
    draw(next) {
      lesson = next;
      showConfirmation(false);
      const progress = readProgress(lesson.tour);
      const tasks = tasksOf(lesson, controls.editor !== null);
      const done = tasks.filter(({ isDone }) => isDone);
      element.hidden = Object.keys({ ...progress.answers, ...progress.attempts }).length === 0;
      const count = tasks.length ? `${done.length} of ${tasks.length} done` : "";
      setText(tally, progress.isUnsaved ? NOT_SAVED : count);
      tally.classList.toggle("ss-unsafe", Boolean(progress.isUnsaved));

      // A learner who comes back to the first lesson goes on after the last that they finished.
      const furthest = Math.max(0, ...done.map(({ number }) => number));
      const left = tasks.filter(({ number, isDone }) => !isDone && number >= furthest);
      firstUndone = Math.min(...left.map(({ number }) => number), lesson.count);
      setText(resume, `Go on with lesson ${firstUndone}`);
      resume.hidden = lesson.number > 1 || furthest === 0 || firstUndone <= 2;
      save.hidden = !controls.editor || !latestWork(lesson);
    },
  };
}
