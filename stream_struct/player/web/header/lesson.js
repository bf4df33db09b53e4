/** @file The current lesson: its words, its code, and the way to the next. */

import { button, changeDetector, el, setText } from "../dom.js";
import { lessonTask } from "../editor/tasks.js";
import { highlight } from "./highlight.js";
import { buildMarkup } from "./markup.js";

/** @import { Controls, Scene, View } from "../types.js" */

/**
 * @param {Controls} controls
 * @returns {View}
 */
export function createLesson(controls) {
  const back = button("Back", () => controls.turn(-1));
  const next = button("Next", () => controls.turn(1));
  next.classList.add("ss-primary");
  const [count, title, text] = [
    el("span", "footnote"),
    el("h2", "lesson-title"),
    el("div", "lesson-text markup"),
  ];
  const code = el("pre", "code");
  code.tabIndex = 0;
  const run = button("Run", () => {
    if (!shown) return;
    controls.editor?.openTask(lessonTask(shown), { focus: true });
    controls.editor?.run();
  });
  run.title = "Run this code, and change it";
  run.hidden = !controls.editor;
  const example = el("div", "lesson-code", code, run);
  const turning = el("div", "cluster", back, next, count);
  const words = el("div", "lesson-words", title, text, turning);
  const element = el("section", "card lesson", words, example);
  element.ariaLabel = "Lesson";
  const changed = changeDetector();
  /** @type {Scene["lesson"]} */
  let shown = null;

  return {
    element,
    draw({ scene: { lesson, about } }) {
      if (!changed(lesson)) return;
      shown = lesson;
      element.hidden = lesson === null;
      if (!lesson) return;
      const { number } = lesson;
      back.disabled = number === 1;
      next.disabled = number === lesson.count;
      setText(count, `Lesson ${number} of ${lesson.count} · ${about.origin} recording`);
      setText(title, lesson.title);
      code.replaceChildren(...highlight(lesson.code));
      example.hidden = !lesson.code;
      text.replaceChildren(...buildMarkup(lesson.text));
    },
  };
}
