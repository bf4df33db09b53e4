/** @file The current lesson: its words, its code, and the way to the next. */

import { button, changeDetector, el, setText } from "../dom.js";
import { highlight } from "./highlight.js";

/** @import { Controls, View } from "../types.js" */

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
    el("p", "lesson-text"),
  ];
  const code = el("pre", "code");
  code.tabIndex = 0;
  const turning = el("div", "cluster", back, next, count);
  const words = el("div", "lesson-words", title, text, turning);
  const element = el("section", "card lesson", words, code);
  element.ariaLabel = "Lesson";
  const changed = changeDetector();

  return {
    element,
    draw({ scene: { lesson, about } }) {
      if (!changed(lesson)) return;
      element.hidden = lesson === null;
      if (!lesson) return;
      const { number } = lesson;
      back.disabled = number === 1;
      next.disabled = number === lesson.count;
      setText(count, `Lesson ${number} of ${lesson.count} · ${about.origin} recording`);
      setText(title, lesson.title);
      code.replaceChildren(...highlight(lesson.code));
      code.hidden = !lesson.code;
      const parts = lesson.text.split(/`([^`]+)`/);
      text.replaceChildren(...parts.map((part, n) => (n % 2 ? el("code", "", part) : part)));
    },
  };
}
