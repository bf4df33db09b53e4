/** @file The current lesson: its words, its code, and the way to the next. */

import { button, changeDetector, el, setText } from "./dom.js";

/** @import { Controls, View } from "./types.js" */

/**
 * @param {Controls} controls
 * @returns {View}
 */
export function createLesson(controls) {
  let number = 0;
  const back = button("Back", () => controls.ask?.("lesson", number - 1));
  const next = button("Next", () => controls.ask?.("lesson", number + 1));
  next.classList.add("ss-primary");
  const [count, title, text] = [
    el("span", "footnote"),
    el("h2", "lesson-title"),
    el("p", "lesson-text"),
  ];
  const code = el("pre", "code");
  code.tabIndex = 0;
  const words = el("div", "lesson-words", title, text, el("div", "cluster", back, next, count));
  const element = el("section", "card lesson", words, code);
  element.ariaLabel = "Lesson";
  const changed = changeDetector();

  return {
    element,
    draw({ scene: { lesson, about } }) {
      if (!changed(lesson)) return;
      element.hidden = lesson === null;
      if (!lesson) return;
      number = lesson.number;
      back.disabled = number === 1;
      next.disabled = number === lesson.count;
      setText(count, `Lesson ${number} of ${lesson.count} · ${about.origin} recording`);
      setText(title, lesson.title);
      setText(code, lesson.code);
      text.replaceChildren(
        ...lesson.text.split("`").map((part, index) => (index % 2 ? el("code", "", part) : part)),
      );
    },
  };
}
