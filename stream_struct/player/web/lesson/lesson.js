/** @file The current lesson: its words, its code, what it asks, and the way to the next. */

import { button, changeDetector, el, setAttribute, setText } from "../dom.js";
import { lessonTask } from "../editor/tasks.js";
import { highlight } from "../header/highlight.js";
import { createExercise } from "./exercise.js";
import { buildMarkup } from "./markup.js";
import { readProgress } from "./progress.js";
import { createQuestion } from "./question.js";
import { createWork } from "./work.js";

/** @import { Controls, Lesson, View } from "../types.js" */

/**
 * @param {Controls} controls
 * @param {() => void} invalidate
 * @returns {View}
 */
export function createLesson(controls, invalidate) {
  const { editor } = controls;
  const back = button("Back", () => controls.turn(-1));
  const next = button("Next", () => controls.turn(1));
  const [count, title, text] = [
    el("span", "footnote"),
    el("h2", "lesson-title"),
    el("div", "lesson-text markup"),
  ];
  const code = el("pre", "code");
  code.tabIndex = 0;
  const run = button("Run", () => {
    if (!shown) return;
    editor?.openTask(lessonTask(shown), { focus: true });
    editor?.run();
  });
  run.title = "Run this code, and change it";
  const question = createQuestion(controls);
  const exercise = createExercise(controls, invalidate);
  const work = createWork(controls, () => {
    shown &&= { ...shown }; // it starts again, as a lesson that has just been opened
    editor?.close();
    next.focus();
    invalidate();
  });
  const example = el("div", "lesson-code", code, run);
  const turning = el("div", "cluster turning", back, next, count, work.element);
  const words = el("div", "lesson-words", title, text, question.element, exercise.element, turning);
  const side = el("div", "lesson-side", example, exercise.listing);
  const element = el("section", "card lesson", words, side);
  element.ariaLabel = "Lesson";
  const [objectChanged, contentChanged] = [changeDetector(), changeDetector()];
  const [lessonChanged, workChanged] = [changeDetector(), changeDetector()];
  /** @type {Lesson | null} */
  let shown = null;

  /** @param {Lesson} lesson */
  function drawWords(lesson) {
    back.disabled = lesson.number === 1;
    setText(title, lesson.title);
    text.replaceChildren(...buildMarkup(lesson.text));
    code.replaceChildren(...highlight(lesson.code));
    example.hidden = !lesson.code;
    setAttribute(element, "data-question", lesson.question !== null);
    setAttribute(element, "data-exercise", lesson.exercise !== null);
  }

  return {
    element,
    draw({ scene, settings, limit }) {
      // The app sends an equal lesson at each of its runs, which must not reopen the editor.
      if (objectChanged(scene.lesson) && contentChanged(JSON.stringify(scene.lesson)))
        shown = scene.lesson;
      const [lesson, isAsking] = [shown, limit !== null];
      const [isNew, task] = [lessonChanged(lesson), editor?.task()];
      // Any parser's verdict would tell of the stream past the question.
      if (task && (isAsking || (isNew && task.lesson !== undefined))) editor?.close();
      element.hidden = lesson === null;
      if (!lesson) return;
      if (isNew) drawWords(lesson);
      if (isNew && element.getBoundingClientRect().top < 0) element.scrollIntoView();
      const origin = lesson.hasStream ? ` · ${scene.about.origin} recording` : "";
      setText(count, `Lesson ${lesson.number} of ${lesson.count}${origin}`);
      run.hidden = !editor || isAsking || lesson.exercise !== null;
      question.draw(lesson);
      exercise.draw(lesson, isAsking);
      if (workChanged(lesson, readProgress(lesson.tour))) work.draw(lesson);

      const reveals = isAsking && settings.present;
      setText(next, reveals ? "Show the answer" : "Next");
      next.disabled = lesson.number === lesson.count && !reveals;
      next.classList.toggle("ss-primary", reveals || !(isAsking || exercise.isPending()));
    },
  };
}
