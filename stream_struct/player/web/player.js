/** @file The player: it holds the settings and the clock, and has each view draw the same moment. */

import { createAddress, describe } from "./address.js";
import { Timeline } from "./data/timeline.js";
import { changeDetector, el, prefersStillness, setAttribute } from "./dom.js";
import { createChannels } from "./header/channels.js";
import { createHeader } from "./header/header.js";
import { createLesson } from "./header/lesson.js";
import { fitToScreen } from "./layout/fit.js";
import { createInspector } from "./panels/inspector.js";
import { DEFAULTS } from "./settings.js";
import { createStage } from "./stage/stage.js";
import { Clock } from "./transport/clock.js";
import { listenToKeys } from "./transport/keyboard.js";
import { createTransport } from "./transport/transport.js";

/** @import { Controls, Host, Settings } from "./settings.js" */
/** @import { Scene } from "./types.js" */

// Play waits for the chart, since loading Plotly would stall it, but not for a network that hangs.
const LONGEST_STILL_MILLISECONDS = 10_000;
const LEAST_VISIBLE_SHARE = 0.3;
const OUTLAST_A_LESSON = ["present", "embed", "loop"];
const OUTLAST_A_STREAM = Object.keys(DEFAULTS).filter((name) => name !== "channel");

/**
 * @param {Element} parent
 * @param {Host} host
 */
export function createPlayer(parent, host) {
  const clock = new Clock();
  /** @type {Partial<Settings>} */
  let chosen = {};
  let settings = DEFAULTS;
  let timeline = new Timeline();
  /** @type {Scene | null} */
  let scene = null;
  let [dark, visible, started] = [false, false, false];
  let [frame, seeks] = [0, 0];
  /** @type {number | null} */
  let lastTick = null;
  /** @type {number | null} The lesson that was asked for and has not come yet. */
  let awaitedLesson = null;
  /** Whether the player is as it was cued, which the address already says. */
  let onCue = true;
  /** Whether the next cue comes from Back or Forward. */
  let revisiting = false;

  /** @type {Controls} */
  const controls = {
    host,
    choose(more) {
      adopt({ ...chosen, ...more });
      onCue = false;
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
      if (!clock.playing && timeline.at(clock.position, null).ended) return controls.restart();
      clock.playing = !clock.playing;
      draw();
    },
    turn(direction) {
      const { number, count } = scene?.lesson ?? { number: 0, count: 1 };
      const wanted = Math.min(Math.max((awaitedLesson ?? number) + direction, 1), count);
      if (wanted === (awaitedLesson ?? number)) return;
      awaitedLesson = wanted;
      host.lesson?.(wanted, settings.present);
    },
    link: () => describe(scene?.link ?? null, chosen, clock.position),
  };

  const stage = createStage(controls, invalidate);
  const views = [
    createHeader(controls),
    createLesson(controls),
    createTransport(controls),
    createChannels(controls),
    stage,
    createInspector(controls, invalidate),
  ];
  const root = parent.appendChild(el("div", "root", ...views.map(({ element }) => element)));
  root.tabIndex = -1;
  const [lookChanged, placeChanged, fitChanged] = [1, 2, 3].map(changeDetector);
  const followInAddress = createAddress();

  const life = new AbortController();
  const mode = () => ({
    presenting: settings.present,
    touring: Boolean(host.lesson && (scene?.lesson || settings.present)),
  });
  listenToKeys(controls, mode, life.signal);
  /** @param {Event} event The visitor may also go somewhere without the player. */
  function onLeaving({ type, target }) {
    revisiting = type === "popstate";
    if (!(target instanceof Node && root.contains(target))) awaitedLesson = null;
  }
  addEventListener("pointerdown", onLeaving, { signal: life.signal });
  addEventListener("popstate", onLeaving, { signal: life.signal });

  const sight = new IntersectionObserver(
    (entries) => {
      visible = (entries.at(-1)?.intersectionRatio ?? 0) >= LEAST_VISIBLE_SHARE;
      invalidate();
    },
    { threshold: LEAST_VISIBLE_SHARE },
  );
  sight.observe(root);

  const refit = () => settings.present && fitToScreen(root);
  const sizing = new ResizeObserver(() => requestAnimationFrame(refit));
  sizing.observe(root);
  document.fonts.addEventListener("loadingdone", refit, { signal: life.signal });

  let start = () => {};
  const ready = new Promise((resolve) => {
    start = () => resolve(undefined);
    setTimeout(start, LONGEST_STILL_MILLISECONDS);
  }).then(() => {
    started = true;
    invalidate();
  });

  /** @param {Partial<Settings>} next */
  function adopt(next) {
    chosen = next;
    settings = { ...DEFAULTS, ...chosen };
  }

  /**
   * @param {number} position
   * @param {boolean} playing
   */
  function move(position, playing) {
    clock.seek(Math.max(0, Math.min(position, timeline.size)));
    clock.playing = playing;
    seeks += 1;
    onCue = false;
    draw();
  }

  function isRunning() {
    return clock.playing && (clock.following || (started && (visible || !settings.embed)));
  }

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
      setAttribute(root, "data-panel", settings.panel);
      setAttribute(root, "data-lesson", scene.lesson !== null);
    }
    setAttribute(root, "data-live", scene.patch === null);
    const { position, playing } = clock;
    const spot = timeline.at(position, settings.channel);
    const moment = { ...spot, seeks, playing, scene, settings, theme };
    for (const view of views) view.draw(moment);

    if (fitChanged(scene, settings)) refit();
    if (!started && stage.isReady()) start();
    if (isRunning()) invalidate();
    onCue &&= !playing;
    const rests = !playing && !onCue && scene.link !== null && !settings.embed;
    if (placeChanged(rests && position, chosen)) followInAddress(rests ? controls.link() : null);
  }

  /**
   * @param {Scene} next
   * @param {Partial<Scene["cue"]>} cue
   */
  function obey(next, { at = null, settings: cued = {} }) {
    // A lesson's view is its own, and does not outlast it. An entry of the history says all of its own.
    const lasting = revisiting ? [] : scene?.lesson ? OUTLAST_A_LESSON : OUTLAST_A_STREAM;
    const kept = Object.entries(chosen).filter(([name]) => lasting.includes(name));
    /** @type {Partial<Settings>} */
    const wanted = { ...Object.fromEntries(kept), ...cued };
    revisiting = false;
    if (!next.about.timed) delete wanted.pace;
    adopt(wanted);
    const live = next.patch === null;
    const still = at ?? (prefersStillness() && !live ? timeline.size : null);
    clock.seek(Math.min(still ?? timeline.opening, timeline.size));
    clock.playing = still === null;
    clock.following = live;
    seeks += 1;
    onCue = true;
  }

  return {
    controls,
    /** Settles once the chart is drawn, or is known not to come. */
    ready,

    /**
     * @param {Scene} next
     * @param {boolean} isDark
     */
    show(next, isDark) {
      const isNewStream = next.id !== scene?.id;
      const isNewCue = next.cue.id !== scene?.cue.id;
      if (isNewStream || (next.patch !== null && scene?.patch === null)) {
        timeline = new Timeline();
        if (next.patch !== null) timeline.apply(next.patch);
      }
      if (isNewStream || isNewCue) obey(next, isNewCue ? next.cue : {});
      [scene, dark] = [next, isDark];
      if (next.lesson?.number === awaitedLesson) awaitedLesson = null;
      draw();
    },

    /**
     * Apply a live stream's patches, numbered from `first`. Return the number of the next one due.
     * @param {string} id
     * @param {number} first
     * @param {string[]} patches
     */
    extend(id, first, patches) {
      if (scene?.id !== id) return 0;
      if (scene.patch !== null) return first + patches.length;
      if (first <= timeline.version) {
        for (const patch of patches.slice(timeline.version - first)) timeline.apply(patch);
        invalidate();
      }
      return timeline.version;
    },

    dispose() {
      scene = null;
      cancelAnimationFrame(frame);
      life.abort();
      sight.disconnect();
      sizing.disconnect();
      followInAddress(null);
      stage.dispose();
      root.remove();
    },
  };
}
