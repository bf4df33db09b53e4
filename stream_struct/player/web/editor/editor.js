/** @file The editor: a task's code, Run, and the result. It is hidden until it is opened. */

import {
  button,
  changeDetector,
  el,
  prefersStillness,
  segments,
  setAttribute,
  setText,
} from "../dom.js";
import { createSandbox } from "../engine/sandbox.js";
import { loadCodeBox } from "./code_box.js";
import {
  readDraft,
  readLanguage,
  rememberOpen,
  wasOpen,
  writeDraft,
  writeLanguage,
} from "./drafts.js";
import { createResults } from "./results.js";
import { linkedTask, ownTask } from "./tasks.js";
import { prepareJudge, runTrial, sceneOf } from "./trial.js";

/** @import { Engine } from "../engine/client.js" */
/** @import { Language } from "../engine/sandbox.js" */
/** @import { Controls, PlayerState } from "../types.js" */
/** @import { CodeBox } from "./code_box.js" */
/** @import { LinkedCode, Task } from "./tasks.js" */
/** @import { Finding, Verdict } from "./trial.js" */

const RUN_KEY = /Mac/.test(navigator.userAgent) ? "⌘+Enter" : "Ctrl+Enter";
const KEYS = `${RUN_KEY} runs. Esc, then Tab, leaves the code.`;
const NOT_SAVED = "This browser will not keep your code, so copy it before you leave.";
const ABOUT_A_PROGRAM = "Run shows what the code prints. It runs only in this browser.";
const PROMISED = {
  "ends-right": "ends right",
  steady: "never takes a value back",
  "keeps-up": "keeps up",
};

/** @param {Task | null} task */
function describeRun(task) {
  if (task?.isProgram) return ABOUT_A_PROGRAM;
  const held = Object.entries(PROMISED).filter(([name]) => task?.promises?.includes(name) ?? true);
  const promises = new Intl.ListFormat("en").format(held.map(([, words]) => words));
  return `Run calls parse on every prefix, draws it as yours, and checks that it ${promises}. The code runs only in this browser, with no network.`;
}

/**
 * @param {Controls} controls
 * @param {Engine} engine
 * @param {() => void} invalidate
 */
export function createEditor(controls, engine, invalidate) {
  const sandbox = createSandbox(engine.parts);
  /** @type {Task | null} */
  let task = null;
  let code = "";
  /** @type {CodeBox | null} */
  let box = null;
  /** @type {Promise<CodeBox> | null} */
  let loadingBox = null;
  /** @type {PlayerState} The last state of the host's stream, which is never that of a preview. */
  let state;
  /** @type {Verdict | null} */
  let verdict = null;
  /** @type {AbortController | null} Ends the run in progress. */
  let running = null;
  /** @type {Element | null} Gets the focus back when the editor closes. */
  let opener = null;
  /** @type {LinkedCode | null} It is shown at the next draw at which no question is open. */
  let linked = null;
  const streamChanged = changeDetector();

  const results = createResults({ play, goToLine: (line) => box?.goToLine(line) });
  const languages = segments("Language", { python: "Python", javascript: "JavaScript" }, openOwn);
  const runButton = button("Run", run);
  runButton.classList.add("ss-primary");
  const stopButton = button("Stop", () => forgetRun("The run was stopped."));
  const resetButton = button("Start again", () => task && box?.replace(task.starter));
  resetButton.title = "Put the first code back. Undo brings yours back.";
  const [title, keys] = [el("h2", "card-title"), el("span", "footnote editor-keys", KEYS)];
  keys.id = "ss-editor-keys";
  const actions = el(
    "div",
    "cluster",
    resetButton,
    stopButton,
    runButton,
    button("Close the editor", close, "cross"),
  );
  const place = el("div", "code-box");
  const element = el(
    "section",
    "card editor",
    el("div", "card-head", title, languages.element, keys, actions),
    el("div", "editor-body", place, results.element),
  );
  element.ariaLabel = "Editor";
  element.hidden = true;

  /** @param {string} next */
  function onChange(next) {
    if (!task) return;
    code = next;
    const isSaved = writeDraft(task.id, code === task.starter ? null : code);
    setText(keys, isSaved ? KEYS : NOT_SAVED);
    keys.classList.toggle("ss-unsafe", !isSaved);
    if (verdict) results.markStale();
  }

  /** @param {AbortController | null} next */
  function setRunning(next) {
    running?.abort();
    running = next;
    if (!next && document.activeElement === stopButton) runButton.focus();
    stopButton.hidden = !next;
  }

  /** @param {string} [hint] By default, what Run will do. */
  function forgetRun(hint = describeRun(task)) {
    setRunning(null);
    if (verdict?.ways.length || verdict?.groups.length) controls.showYours([]);
    verdict = null;
    if (box) results.showHint(hint);
  }

  /** Put the task's code in the box, which is loaded first if need be. */
  async function showCode(shouldFocus = false) {
    const shown = task;
    try {
      if (!box) {
        // Until the library is there, or if it never comes, the code can at least be read.
        place.replaceChildren(el("pre", "output", code));
        results.showProgress({ words: "Loading the editor…", share: null });
        loadingBox ??= loadCodeBox(engine.parts, results.showProgress, { onChange, onRun: run });
        box = await loadingBox;
        place.replaceChildren(box.element);
      }
    } catch (error) {
      loadingBox = null;
      return results.showFailure(/** @type {Error} */ (error).message, () => showCode(true));
    }
    if (!task || task !== shown) return;
    box.open(code, task.language);
    if (task.isExercise) box.scrollToText("TODO");
    if (shouldFocus && matchMedia("(hover: hover)").matches) box.focus(); // no keyboard pops up
    if (!running && !verdict) forgetRun();
    if (!task.isProgram) prepareJudge(engine);
    if (task.language === "python" && !running) sandbox.prepare();
  }

  /**
   * Show a task's draft, or else its starter. Nothing runs until `run` is called.
   * @param {Task} next
   * @param {{focus?: boolean}} options
   */
  function openTask(next, { focus = false } = {}) {
    if (!task) opener = document.activeElement;
    [task, code] = [next, readDraft(next.id) ?? next.starter];
    forgetRun();
    rememberOpen(next.id === ownTask(next.language).id);
    setText(title, next.title);
    languages.show(next.language);
    languages.element.hidden = next.lesson !== undefined;
    setAttribute(element, "data-program", Boolean(next.isProgram));
    element.hidden = false;
    showCode(focus);
    invalidate();
  }

  /** @param {Language} language */
  function openOwn(language, focus = false) {
    writeLanguage(language);
    openTask(ownTask(language), { focus });
  }

  /** @param {LinkedCode} shared */
  function openLinked(shared) {
    const next = linkedTask(shared, task);
    linked = null;
    if (task?.id !== next.id) openTask(next);
  }

  function close() {
    const hadFocus = element.contains(document.activeElement);
    task = null;
    forgetRun();
    rememberOpen(false);
    sandbox.release();
    element.hidden = true;
    invalidate();
    // The button that opened the editor may be hidden until the player is drawn again.
    if (hadFocus) requestAnimationFrame(() => opener instanceof HTMLElement && opener.focus());
  }

  async function run() {
    if (!task) return;
    const trial = { engine, sandbox, task, code, state };
    const attempt = new AbortController();
    const { signal } = attempt;
    setRunning(attempt);
    box?.markError(null);
    results.showProgress({ words: "Starting…", share: null });
    try {
      const next = await runTrial(
        trial,
        (now) => signal.aborted || results.showProgress(now),
        signal,
      );
      signal.throwIfAborted();
      if (trial.task.isExercise) next.groups.sort((a, b) => a.findings[0].at - b.findings[0].at);
      showVerdict(next, trial.task);
      if (code !== trial.code) results.markStale();
      else box?.markError(next.error?.[1] ?? lineOfFailure(next));
      trial.task.onVerdict?.(next, trial.code);
    } catch (error) {
      if (!signal.aborted) results.showFailure(/** @type {Error} */ (error).message, run);
    }
    if (running === attempt) setRunning(null);
    if (task?.language === "python" && !running) sandbox.prepare();
  }

  /**
   * @param {Verdict} next
   * @param {Task} judged
   */
  function showVerdict(next, { isProgram = false }) {
    const isFirst = !verdict?.ways.length;
    verdict = next;
    results.showVerdict(next, isProgram);
    if (isProgram) return;
    controls.showYours(next.ways);
    if (!next.ways.length) return;
    if (isFirst) controls.choose({ policy: "growing" });
    // Bring the forms into view, but only as far as leaves the verdict there too.
    controls.scrollToForms();
    results.element.scrollIntoView({ block: "nearest" });
    if (prefersStillness()) controls.seek(Infinity);
    else controls.restart();
  }

  /**
   * Play the characters that lead up to a finding, in the stream or in a preview of its document.
   * @param {Pick<Finding, "job" | "at">} finding One of the last verdict's.
   */
  async function play({ job: number, at }) {
    const shown = verdict;
    if (!shown) return;
    const job = shown.jobs[number];
    try {
      const preview = job.onScreen ? null : await sceneOf(engine, job);
      if (verdict !== shown) return;
      controls.preview(preview);
      const channel = job.onScreen && state.timeline.channels[job.onScreen.channel];
      if (channel && state.timeline.channels.length > 1)
        controls.choose({ channel: channel.number });
      controls.stepTo(channel ? channel.positionOf(at) : at);
    } catch (error) {
      results.showFailure(/** @type {Error} */ (error).message, run);
    }
  }

  if (wasOpen()) openOwn(readLanguage());

  return {
    element,
    openTask,
    close,
    run,
    play,

    /** The task on screen, or `null` while the editor is closed. */
    task: () => task,

    /** Open the visitor's own parser, or close the editor if a parser is open. */
    toggle: () => (task && task.lesson === undefined ? close() : openOwn(readLanguage(), true)),

    /** @param {LinkedCode} shared It is only shown. Give the player its scene first. */
    open(shared) {
      linked = shared;
      invalidate();
    },

    /** Return the parser that Copy link should hold, if one is open. */
    shared: () => (task && !task.isProgram ? { code, language: task.language } : null),

    /** @param {string} next Replaces the code, as an edit that can be undone. */
    setCode: (next) => (box ? box.replace(next) : onChange(next)),

    /** @param {PlayerState} next */
    draw(next) {
      if (linked && next.limit === null) openLinked(linked);
      if (controls.isPreviewing()) return;
      const isFirst = !state;
      state = next;
      if (task?.lesson !== undefined && task.lesson !== next.scene.lesson?.number) close();
      const isOtherStream = streamChanged(next.scene.id, next.scene.patch === null) && !isFirst;
      if (isOtherStream && task && !task.isProgram) {
        verdict = null; // the player has already dropped its way
        forgetRun();
      }
    },

    dispose() {
      task = null;
      setRunning(null);
      sandbox.release();
      box?.dispose();
    },
  };
}

/** @param {Verdict} verdict Raising on half a document is normal, so that marks no line. */
function lineOfFailure({ groups }) {
  return (
    groups.map(({ findings }) => findings[0]).find(({ kind }) => kind === "raised")?.line ?? null
  );
}

/** @typedef {ReturnType<typeof createEditor>} Editor */
