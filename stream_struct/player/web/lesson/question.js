/** @file A lesson's question: its choices, and then the answer with the reason for it. */

import { button, changeDetector, el, icon, setAttribute } from "../dom.js";
import { buildMarkup } from "./markup.js";
import { readProgress, updateProgress } from "./progress.js";

/** @import { Controls, Lesson } from "../types.js" */

/** @type {Map<string, string>} Each tour, by the questions that a presenter has revealed in it. */
const revealed = new Map(); // not stored, so that a rehearsal does not spoil the talk

/** @param {Lesson} lesson */
const idOf = ({ questions, number }) => questions[number];

/** @param {Lesson} lesson */
const choiceIn = (lesson) => readProgress(lesson.tour).answers[idOf(lesson)] ?? null;

/**
 * Return a lesson's question if it still waits for its answer.
 * @param {Lesson | null} lesson
 */
export function openQuestion(lesson) {
  const isOpen = lesson?.question && choiceIn(lesson) === null && !revealed.has(idOf(lesson));
  return isOpen ? lesson.question : null;
}

/**
 * Answer the open question, and play on to the moment that shows the answer.
 * @param {Lesson} lesson
 * @param {string | null} choice `null` reveals the answer to a room, in which no one has chosen.
 * @param {Controls} controls
 */
export function answerQuestion(lesson, choice, controls) {
  const question = openQuestion(lesson);
  if (!question) return;
  if (choice === null) revealed.set(idOf(lesson), lesson.tour);
  else
    updateProgress(lesson.tour, ({ answers }) => {
      answers[idOf(lesson)] = choice;
    });
  controls.stepThrough(question.at, question.answer_at ?? question.at);
}

/** @param {string} tour */
export function forgetRevealed(tour) {
  for (const [id, owner] of revealed) if (owner === tour) revealed.delete(id);
}

/** @param {string} choice Brackets and quotes are hard to tell apart in the type of a sentence. */
function choiceText(choice) {
  const text = el("span", "choice-text", choice);
  setAttribute(text, "data-code", /[{}[\]\\]/.test(choice));
  return text;
}

/** @param {Controls} controls */
export function createQuestion(controls) {
  const ask = el("div", "markup ask");
  ask.id = "ss-ask";
  const choices = el("div", "choices");
  choices.role = "group";
  choices.setAttribute("aria-labelledby", ask.id);
  const outcome = el("div", "outcome");
  outcome.role = "status";
  const element = el("div", "question", ask, choices, outcome);
  const [lessonChanged, answerChanged] = [changeDetector(), changeDetector()];
  /** @type {HTMLButtonElement[]} */
  let buttons = [];

  /**
   * @param {NonNullable<Lesson["question"]>} question
   * @param {string | null} choice
   */
  function describeAnswer({ answer, explain }, choice) {
    const kind = choice === null ? "revealed" : choice === answer ? "right" : "wrong";
    const opening = {
      right: "Right!",
      wrong: "Not quite. The answer is",
      revealed: "The answer is",
    };
    const shown = kind === "right" ? [] : [" ", choiceText(answer)];
    const headline = el("p", "answer", opening[kind], ...shown);
    headline.dataset.answer = kind;
    return [headline, el("div", "markup", ...buildMarkup(explain))];
  }

  return {
    element,
    /** @param {Lesson} lesson */
    draw(lesson) {
      const { question } = lesson;
      element.hidden = !question;
      if (lessonChanged(lesson)) {
        ask.replaceChildren(...buildMarkup(question?.ask ?? []));
        buttons = (question?.choices ?? []).map((choice) =>
          button(choice, () => answerQuestion(lesson, choice, controls)),
        );
        choices.replaceChildren(...buttons);
      }
      const [isOpen, chosen] = [openQuestion(lesson) !== null, choiceIn(lesson)];
      if (!answerChanged(lesson, isOpen, chosen)) return;
      outcome.replaceChildren(...(question && !isOpen ? describeAnswer(question, chosen) : []));
      for (const [index, choice] of (question?.choices ?? []).entries()) {
        const isRight = choice === question?.answer;
        const mark = isOpen ? null : isRight ? "right" : choice === chosen ? "wrong" : null;
        const picture = mark ? icon(isRight ? "final" : "cross") : "";
        buttons[index].replaceChildren(picture, choiceText(choice));
        setAttribute(buttons[index], "data-choice", mark);
        // A button that is `disabled` would drop the keyboard's focus.
        setAttribute(buttons[index], "aria-disabled", !isOpen && "true");
      }
    },
  };
}
