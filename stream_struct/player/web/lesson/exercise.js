/** @file A lesson's exercise: it opens the editor, and offers hints and the solution. */

import { button, changeDetector, el, icon, setAttribute, setText } from "../dom.js";
import { highlight } from "../header/highlight.js";
import { buildMarkup } from "./markup.js";
import { readProgress, updateProgress } from "./progress.js";

/** @import { Verdict } from "../editor/trial.js" */
/** @import { Controls, Exercise, Lesson } from "../types.js" */
/** @import { Attempt } from "./progress.js" */

const NEEDS_THE_SITE =
  "This file cannot run code. Running it needs the site that stream-struct site writes, or the app.";

/** @param {Lesson} lesson Its exercise's attempt and draft both have this key. */
const exerciseId = ({ exercises, number }) => exercises[number];

/**
 * @param {Lesson} lesson
 * @returns {Attempt}
 */
function attemptAt(lesson) {
  const saved = readProgress(lesson.tour).attempts[exerciseId(lesson)];
  return saved ?? { hints: 0, showsSolution: false, passed: null };
}

/**
 * @param {Lesson} lesson
 * @param {Partial<Attempt>} change
 */
function updateAttempt(lesson, change) {
  const id = exerciseId(lesson);
  updateProgress(lesson.tour, ({ attempts }) => {
    attempts[id] = { ...attemptAt(lesson), ...attempts[id], ...change };
  });
}

/**
 * Return the lesson of the exercise before this one, with the learner's code if it passed.
 * @param {Lesson} lesson
 */
function passedBefore({ tour, number, exercises }) {
  const previous = Object.keys(exercises).findLast((one) => Number(one) < number) ?? "";
  const code = readProgress(tour).attempts[exercises[previous]]?.passed;
  return code ? { lesson: previous, code } : null;
}

/**
 * Colour a solution, and mark the lines that the starter lacks.
 * @param {Exercise} exercise
 */
function solutionLines({ starter, solution }) {
  const lines = [el("span", "line")];
  for (const piece of highlight(solution)) {
    const texts = (typeof piece === "string" ? piece : piece.textContent).split("\n");
    for (const [index, text] of texts.entries()) {
      if (index) lines.push(el("span", "line"));
      const part = typeof piece === "string" ? new Text() : piece.cloneNode();
      lines.at(-1)?.append(Object.assign(part, { textContent: text }));
    }
  }
  const given = new Set(starter.split("\n"));
  for (const line of lines) {
    setAttribute(line, "data-new", line.textContent !== "" && !given.has(line.textContent));
    line.append("\n");
  }
  return lines;
}

/**
 * @param {Controls} controls
 * @param {() => void} invalidate
 */
export function createExercise(controls, invalidate) {
  const { editor } = controls;
  /** @type {Lesson} */
  let lesson;

  /** @param {Partial<Attempt>} change */
  function update(change) {
    updateAttempt(lesson, change);
    invalidate();
  }

  const open = button("", () => openEditor(true));
  const hint = button("", () => update({ hints: attemptAt(lesson).hints + 1 }));
  const solve = button("", () => update({ showsSolution: !attemptAt(lesson).showsSolution }));
  const use = button("Use the solution", () => setCode(lesson.exercise?.solution ?? ""));
  use.title = "Put it in the editor. Undo brings your code back.";
  const carry = button("", () => setCode(passedBefore(lesson)?.code ?? ""));
  carry.title = "Go on with the code that you wrote, in place of ours. Undo brings this back.";
  const passed = el("span", "safe passed", icon("final"), "You have passed this exercise.");
  const note = el("p", "footnote needs-site", NEEDS_THE_SITE);
  note.hidden = editor !== null;
  const hints = el("ol", "hints");
  hints.ariaLabel = "Hints";
  hints.ariaLive = "polite";
  const actions = el("div", "cluster", open, hint, solve, use, carry, passed);
  const element = el("div", "exercise", hints, actions, note);
  const listing = el("pre", "code");
  listing.tabIndex = 0;
  const lessonChanged = changeDetector();
  const progressChanged = changeDetector();
  const listingChanged = changeDetector();

  function openEditor(focus = false) {
    const { exercise, number, hasStream } = lesson;
    if (!editor || !exercise) return;
    const own = lesson;
    updateAttempt(own, {}); // so that Reset finds its draft, even if the exercise is changed later
    const task = {
      id: exerciseId(own),
      title: "Your parser",
      starter: exercise.starter,
      language: /** @type {const} */ ("python"),
      documents: exercise.documents.length ? exercise.documents : undefined,
      promises: exercise.promises,
      lesson: number,
      isExercise: true,
      /** @type {(verdict: Verdict, code: string) => void} */
      onVerdict({ ok, groups }, code) {
        if (ok) updateAttempt(own, { passed: code });
        if (groups.length) editor.play(groups[0].findings[0]);
        else if (ok && !hasStream) editor.play({ job: 0, at: 0 }).then(controls.restart);
        invalidate();
      },
    };
    editor.openTask(task, { focus });
  }

  /** @param {string} code */
  function setCode(code) {
    if (!editor?.task()?.isExercise) openEditor();
    editor?.setCode(code);
    update({ showsSolution: false });
  }

  /** @param {Exercise} exercise */
  function drawHelp(exercise) {
    const attempt = attemptAt(lesson);
    const [given, all] = [Math.min(attempt.hints, exercise.hints.length), exercise.hints.length];
    const items = exercise.hints.slice(hints.children.length, given);
    hints.append(...items.map((one) => el("li", "markup", ...buildMarkup(one))));
    hints.hidden = given === 0;
    const hadFocus = hint === document.activeElement;
    setText(hint, `${given ? "Next hint" : "Hint"} (${given + 1} of ${all})`);
    hint.hidden = given === all;
    if (hadFocus && hint.hidden) solve.focus();

    const showsSolution = attempt.showsSolution && exercise.solution !== "";
    setText(solve, showsSolution ? "Hide the solution" : "Show the solution");
    solve.hidden = !exercise.solution;
    use.hidden = !editor || !showsSolution;
    const earlier = passedBefore(lesson);
    setText(carry, `Use my code from lesson ${earlier?.lesson}`);
    carry.hidden = !editor || !earlier || attempt.passed !== null || showsSolution;
    passed.hidden = attempt.passed === null;

    // With no editor, the code to start from is shown here.
    listing.hidden = !showsSolution && editor !== null;
    if (!listingChanged(exercise, showsSolution) || listing.hidden) return;
    listing.ariaLabel = showsSolution ? "Solution" : "Starter";
    listing.classList.toggle("ss-solution", showsSolution);
    listing.replaceChildren(
      ...(showsSolution ? solutionLines(exercise) : highlight(exercise.starter)),
    );
    const first = listing.querySelector(/** @type {"span"} */ ("[data-new]"));
    listing.scrollTop = first ? first.offsetTop - 1.5 * first.offsetHeight : 0;
  }

  return {
    element,
    /** The solution, or the starter where there is no editor. It stands beside the lesson's words. */
    listing,

    /** Whether there is an exercise that can be run, and has not been passed yet. */
    isPending: () => !element.hidden && editor !== null && passed.hidden === true,

    /**
     * @param {Lesson} next
     * @param {boolean} isAsking The exercise waits for the answer to the lesson's question.
     */
    draw(next, isAsking) {
      lesson = next;
      const exercise = isAsking ? null : lesson.exercise;
      element.hidden = !exercise;
      if (lessonChanged(lesson, exercise)) {
        hints.replaceChildren();
        if (exercise) openEditor();
      }
      setText(open, editor?.task() ? "Open my own code" : "Open the editor");
      open.hidden = !editor || editor.task()?.isExercise === true;
      if (!progressChanged(lesson, exercise, readProgress(lesson.tour))) return;
      if (exercise) drawHelp(exercise);
      else listing.hidden = true;
    },
  };
}
