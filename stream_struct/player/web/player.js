/** @file The player: it holds the settings and the clock, and has each view draw the same state. */

import { linkTo } from "./address.js";
import { Timeline } from "./data/timeline.js";
import { Way } from "./data/way.js";
import { changeDetector, el, prefersStillness, setAttribute } from "./dom.js";
import { createEditor } from "./editor/editor.js";
import { createChannels } from "./header/channels.js";
import { createHeader } from "./header/header.js";
import { fitToScreen } from "./layout/fit.js";
import { createLesson } from "./lesson/lesson.js";
import { answerQuestion, openQuestion } from "./lesson/question.js";
import { createMainArea } from "./main_area/main_area.js";
import { createInspector } from "./panels/inspector.js";
import { DEFAULTS } from "./settings.js";
import { Clock } from "./transport/clock.js";
import { listenToKeys } from "./transport/keyboard.js";
import { createTransport } from "./transport/transport.js";

/** @import { Screen } from "./address.js" */
/** @import { Controls, Host } from "./settings.js" */
/** @import { Scene } from "./types.js" */

// Loading Plotly blocks the page, so playing starts after it. If it never arrives, play without it.
const LONGEST_WAIT_FOR_CHART_MILLISECONDS = 10_000;
// An embedded player plays only while this much of it is on screen.
const LEAST_VISIBLE_SHARE = 0.3;
const STEPS_TO_A_FINDING = 5;
const MILLISECONDS_PER_STEP = 200;
const MILLISECONDS_TO_AN_ANSWER = 4000;
const MOST_STEPS_TO_AN_ANSWER = 50;
const LONGEST_STEP_MILLISECONDS = 600;

/**
 * Return a scene's timeline. That of a live stream is empty until `extend` adds to it.
 * @param {Scene} scene
 */
function timelineOf({ patch }) {
  const timeline = new Timeline();
  if (patch !== null) timeline.apply(patch);
  return timeline;
}

/**
 * Add a player to `parent`. It is empty until `show` gives it a scene.
 * @param {Element} parent
 * @param {Host} host
 */
export function createPlayer(parent, host) {
  const clock = new Clock();
  let settings = DEFAULTS;
  let timeline = new Timeline();
  /** @type {Scene | null} */
  let scene = null;
  let [dark, visible, started] = [false, false, false];
  /** The id of the pending `requestAnimationFrame`, or 0. */
  let frame = 0;
  /** Goes up at each jump of the position, so that a view can tell a jump from playing. */
  let seeks = 0;
  /** @type {number | null} */
  let lastTick = null;
  /** @type {number | null} The lesson that is loading. Another press of Next counts on from it. */
  let awaitedLesson = null;
  /** @type {(Screen & {timeline: Timeline}) | null} What to restore when the editor's preview ends. */
  let behindPreview = null;

  /** @type {Controls} */
  const controls = {
    host,
    choose(more) {
      settings = { ...settings, ...more };
      if (behindPreview) {
        // A choice such as projector mode outlasts a preview. Its channel and pace are its own.
        const { channel, pace } = behindPreview.settings;
        behindPreview = { ...behindPreview, settings: { ...settings, channel, pace } };
      }
      draw();
    },
    seek: (position) => move(position, false),
    restart: () => move(0, true),
    step(direction, unit = settings.step) {
      const { position } = clock;
      controls.seek(
        unit === "delta" ? timeline.nextBoundary(position, direction) : position + direction,
      );
    },
    toggle() {
      const isAtEnd = timeline.at(clock.position, null).ended || clock.position === limitNow();
      if (!clock.playing && isAtEnd) return controls.restart();
      clock.playing = !clock.playing;
      draw();
    },
    turn(direction) {
      const reveals = direction > 0 && settings.present && limitNow() !== null && !awaitedLesson;
      if (reveals && scene?.lesson) return answerQuestion(scene.lesson, null, controls);
      const { number, count } = scene?.lesson ?? { number: 0, count: 1 };
      const wanted = Math.min(Math.max((awaitedLesson ?? number) + direction, 1), count);
      if (wanted === (awaitedLesson ?? number)) return;
      awaitedLesson = wanted;
      host.lesson?.(wanted);
    },
    link: () => (scene ? linkTo(behindPreview ?? screenOf(scene)) : {}),
    editor: null,
    showYours(ways) {
      endPreview();
      if (!scene || scene.patch === null) return;
      timeline = timelineOf(scene); // views cache by timeline, so a new one makes them redraw
      for (const [number, patch] of ways) {
        const way = new Way(patch.name, null);
        way.apply(patch);
        timeline.channels[number].ways.set(way.name, way);
      }
      draw();
    },
    preview(next) {
      endPreview();
      if (scene && next) {
        behindPreview = { ...screenOf(scene), timeline };
        scene = { ...next, lesson: scene.lesson, link: scene.link };
        timeline = timelineOf(next);
        settings = { ...settings, channel: null, pace: "even" };
      }
      move(next ? 0 : clock.position, false);
    },
    isPreviewing: () => behindPreview !== null,
    scrollToForms: () => root.querySelector(".ss-form")?.scrollIntoView({ block: "nearest" }),
    stepTo(end) {
      controls.scrollToForms();
      walk(Math.max(0, end - STEPS_TO_A_FINDING), end, 1, MILLISECONDS_PER_STEP);
    },
    stepThrough(start, end) {
      const stride = Math.ceil((end - start) / MOST_STEPS_TO_AN_ANSWER);
      const rest = (MILLISECONDS_TO_AN_ANSWER * stride) / (end - start);
      walk(start, end, stride, Math.min(rest, LONGEST_STEP_MILLISECONDS));
    },
  };
  const editor = host.engine ? createEditor(controls, host.engine, invalidate) : null;
  controls.editor = editor;

  const mainArea = createMainArea(controls, invalidate);
  const views = [
    createHeader(controls),
    createLesson(controls, invalidate),
    ...(editor ? [editor] : []),
    createTransport(controls),
    createChannels(controls),
    mainArea,
    createInspector(controls, invalidate),
  ];
  const root = parent.appendChild(el("div", "root", ...views.map(({ element }) => element)));
  root.tabIndex = -1;
  const [lookChanged, fitChanged] = [changeDetector(), changeDetector()];

  const life = new AbortController();
  const mode = () => ({
    presenting: settings.present,
    touring: Boolean(host.lesson && (scene?.lesson || settings.present)),
  });
  listenToKeys(controls, mode, life.signal);

  const visibility = new IntersectionObserver(
    (entries) => {
      visible = (entries.at(-1)?.intersectionRatio ?? 0) >= LEAST_VISIBLE_SHARE;
      invalidate();
    },
    { threshold: LEAST_VISIBLE_SHARE },
  );
  visibility.observe(root);

  const refit = () => settings.present && fitToScreen(root);
  const sizing = new ResizeObserver(() => requestAnimationFrame(refit));
  sizing.observe(root);
  document.fonts.addEventListener("loadingdone", refit, { signal: life.signal });

  let start = () => {};
  const ready = new Promise((resolve) => {
    start = () => resolve(undefined);
    setTimeout(start, LONGEST_WAIT_FOR_CHART_MILLISECONDS);
  }).then(() => {
    started = true;
    invalidate();
  });

  /** @param {Scene} shown */
  function screenOf(shown) {
    return { scene: shown, settings, position: clock.position, playing: clock.playing };
  }

  /**
   * @param {number} position
   * @param {boolean} playing
   */
  function move(position, playing) {
    clock.seek(Math.max(0, Math.min(position, timeline.size)));
    clock.playing = playing;
    seeks += 1;
    draw();
  }

  /**
   * Move in steps, until the viewer seeks or presses Play.
   * @param {number} position
   * @param {number} end
   * @param {number} stride
   * @param {number} milliseconds The rest after each step.
   */
  function walk(position, end, stride, milliseconds) {
    move(prefersStillness() ? end : Math.min(position, end), false);
    const own = seeks;
    const next = () =>
      seeks === own && !clock.playing && walk(position + stride, end, stride, milliseconds);
    if (position < end && !prefersStillness()) setTimeout(next, milliseconds);
  }

  /** Return the position of the lesson's open question, past which nothing may be seen. */
  function limitNow() {
    return openQuestion(scene?.lesson ?? null)?.at ?? null;
  }

  function endPreview() {
    if (!behindPreview) return;
    ({ scene, settings, timeline } = behindPreview);
    clock.seek(behindPreview.position);
    seeks += 1;
    behindPreview = null;
  }

  function isRunning() {
    return clock.playing && (clock.following || (started && (visible || !settings.embed)));
  }

  /** Draw again at the next animation frame, after moving the clock if it runs. */
  function invalidate() {
    frame ||= requestAnimationFrame((now) => {
      frame = 0;
      if (isRunning()) clock.tick((now - (lastTick ?? now)) / 1000, timeline, settings);
      lastTick = isRunning() ? now : null;
      draw();
    });
  }

  function draw() {
    if (!scene) return;
    const theme = scene.themes[dark ? "dark" : "light"];
    if (lookChanged(theme, settings)) {
      for (const [name, colour] of Object.entries(theme.colours))
        root.style.setProperty(`--ss-${name}`, colour);
      root.style.setProperty("--ss-accent", theme.strokes[settings.policy].color);
      setAttribute(root, "data-dark", dark);
      setAttribute(root, "data-present", settings.present);
      setAttribute(root, "data-embed", settings.embed);
      setAttribute(root, "data-view", settings.view);
      setAttribute(root, "data-lesson", scene.lesson !== null);
    }
    setAttribute(root, "data-live", scene.patch === null);
    setAttribute(root, "data-editing", Boolean(editor?.task()));
    setAttribute(root, "data-words", scene.lesson?.hasStream === false && !behindPreview);
    const limit = limitNow();
    setAttribute(root, "data-asking", limit !== null);
    setAttribute(root, "data-panel", limit === null ? settings.panel : "buffer");
    // Every way of moving ends in a draw: the clock, a key, the scrubber and the address alike.
    if (limit !== null && clock.position >= limit) {
      clock.seek(limit);
      clock.playing = false;
    }
    const { position, playing } = clock;
    const spot = timeline.at(position, settings.channel);
    const state = { ...spot, seeks, playing, scene, settings, theme, limit };
    for (const view of views) view.draw(state);

    if (fitChanged(scene, settings, limit, editor?.task())) refit();
    if (!started && mainArea.isReady()) start();
    if (isRunning()) invalidate();
    host.onDraw?.(behindPreview ?? screenOf(scene));
  }

  /**
   * Take the settings and the position with which a scene starts.
   * @param {Scene} next
   */
  function startFrom({ initial, about, patch }) {
    settings = { ...DEFAULTS, ...initial.settings, ...(about.timed ? null : { pace: "even" }) };
    const isLive = patch === null;
    const at = initial.at ?? (prefersStillness() && !isLive ? timeline.size : null);
    clock.seek(Math.min(at ?? timeline.opening, timeline.size));
    clock.playing = initial.playing ?? at === null;
    clock.following = isLive;
    seeks += 1;
    awaitedLesson = null;
  }

  return {
    controls,
    editor,
    /** Settles once the chart is drawn, or is known not to come. */
    ready,

    /**
     * Show a scene. The position and the settings are reset only if its stream or its initial state
     * is new, so a host may call this again at any time, as when the theme changes.
     * @param {Scene} next
     * @param {boolean} isDark
     */
    show(next, isDark) {
      if (
        next.id === behindPreview?.scene.id &&
        next.initial.id === behindPreview.scene.initial.id
      ) {
        [behindPreview.scene, dark] = [next, isDark];
        return draw();
      }
      endPreview();
      const isNewStream = next.id !== scene?.id;
      const isNewInitialState = next.initial.id !== scene?.initial.id;
      if (isNewStream || (next.patch !== null && scene?.patch === null))
        timeline = timelineOf(next);
      if (isNewStream || isNewInitialState) startFrom(next);
      [scene, dark] = [next, isDark];
      draw();
    },

    /**
     * Apply a live stream's patches, numbered from `first`. Return the number of the next patch
     * that is needed. If some were missed, that is less than `first`, and they must be sent again.
     * @param {string} id
     * @param {number} first
     * @param {string[]} patches
     */
    extend(id, first, patches) {
      if (behindPreview?.scene.id === id) endPreview();
      if (scene?.id !== id) return 0;
      if (scene.patch !== null) return first + patches.length;
      if (first <= timeline.version) {
        for (const patch of patches.slice(timeline.version - first)) timeline.apply(patch);
        invalidate();
      }
      return timeline.version;
    },

    /** Stop playing and forget the scene, until the next `show`. */
    clear() {
      endPreview();
      scene = null;
      clock.playing = false;
    },

    dispose() {
      scene = null;
      cancelAnimationFrame(frame);
      life.abort();
      visibility.disconnect();
      sizing.disconnect();
      mainArea.dispose();
      editor?.dispose();
      root.remove();
    },
  };
}
