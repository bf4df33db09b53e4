/** @file The player's keys. They work anywhere on the page, except where a control has its own use. */

/** @import { Controls, Lesson } from "./types.js" */

const TAKES_KEYS = "input:not(.ss-range), textarea, select, [contenteditable], [role=dialog]";
const NEEDS_NO_SPACE = "input[type=radio]:checked";
const TAKES_SPACE = "button, summary, a";

/**
 * @param {KeyboardEvent} event
 * @param {Controls} controls
 * @param {Lesson | null} lesson
 * @param {boolean} presenting
 */
export function handleKey(event, controls, lesson, presenting) {
  if (event.ctrlKey || event.metaKey || event.altKey || !(event.target instanceof Element)) return;
  const { key, target } = event;
  const turn = { PageUp: -1, PageDown: 1 }[key];
  const direction = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (turn && controls.ask && (lesson || presenting)) {
    controls.ask("lesson", lesson ? Math.min(Math.max(lesson.number + turn, 1), lesson.count) : 1);
  } else if (target.closest(TAKES_KEYS) && !(key === " " && target.matches(NEEDS_NO_SPACE))) {
    return;
  } else if (direction) {
    controls.step(direction, event.shiftKey ? "delta" : undefined);
  } else if (key === " " && !target.closest(TAKES_SPACE)) {
    controls.toggle();
  } else {
    return;
  }
  event.preventDefault();
}
