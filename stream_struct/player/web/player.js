/** @file The player: it holds the settings and the clock, and has each view draw the same moment. */

import { createChannels } from "./channels.js";
import { Clock } from "./clock.js";
import { changeDetector, el, setAttribute } from "./dom.js";
import { createHeader } from "./header.js";
import { createInspector } from "./inspector.js";
import { handleKey } from "./keyboard.js";
import { createLesson } from "./lesson.js";
import { createStage } from "./stage.js";
import { Timeline } from "./timeline.js";
import { createTransport } from "./transport.js";

/** @import { Controls, Patch, Scene, Settings } from "./types.js" */

/** @type {Settings} */
const DEFAULTS = {
  policy: "eager",
  channel: null,
  view: "form",
  panel: "buffer",
  speed: 1,
  pace: "even",
  step: "character",
  counting: "delta",
  present: false,
};

/**
 * @param {Element} parent
 * @param {Controls["ask"]} ask
 */
export function createPlayer(parent, ask) {
  const clock = new Clock();
  let settings = DEFAULTS;
  let timeline = new Timeline();
  /** @type {Scene | null} */
  let scene = null;
  let dark = false;
  let frame = 0;
  /** @type {number | null} */
  let lastTick = null;

  /** @type {Controls} */
  const controls = {
    ask,
    choose(chosen) {
      settings = { ...settings, ...chosen };
      draw();
    },
    seek(position) {
      clock.playing = false;
      clock.seek(Math.max(0, Math.min(position, timeline.size)));
      draw();
    },
    step(direction, unit = settings.step) {
      const { position } = clock;
      controls.seek(
        unit === "delta" ? timeline.nextBoundary(position, direction) : position + direction,
      );
    },
    toggle() {
      if (!clock.playing && hasEnded()) clock.seek(0);
      clock.playing = !clock.playing;
      draw();
    },
    restart() {
      clock.seek(0);
      clock.playing = true;
      draw();
    },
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
  const lookChanged = changeDetector();
  /** @param {KeyboardEvent} event */
  const onKey = (event) => handleKey(event, controls, scene?.lesson ?? null, settings.present);
  document.addEventListener("keydown", onKey, true); // before a Streamlit widget can stop it

  function hasEnded() {
    return clock.position === timeline.size && timeline.status.ending !== null;
  }

  function invalidate() {
    frame ||= requestAnimationFrame((now) => {
      frame = 0;
      if (clock.playing) clock.tick((now - (lastTick ?? now)) / 1000, timeline, settings);
      lastTick = clock.playing ? now : null;
      draw();
    });
  }

  function draw() {
    if (!scene) return;
    const theme = scene.themes[dark ? "dark" : "light"];
    if (lookChanged(theme, settings)) {
      for (const [name, colour] of Object.entries(theme.colours))
        root.style.setProperty(`--ss-${name}`, colour);
      root.style.setProperty("--ss-accent", theme.colours[settings.policy]);
      setAttribute(root, "data-dark", dark);
      setAttribute(root, "data-present", settings.present);
      setAttribute(root, "data-view", settings.view);
      setAttribute(root, "data-panel", settings.panel);
      setAttribute(root, "data-lesson", scene.lesson !== null);
    }
    setAttribute(root, "data-live", scene.patch === null);
    const { position, playing } = clock;
    const channel = timeline.channel(settings.channel);
    const offset = channel.offsetAt(position);
    const length = channel.lengthAt(offset);
    const moment = {
      scene,
      settings,
      timeline,
      channel,
      position,
      offset,
      length,
      playing,
      theme,
      ended: hasEnded(),
    };
    for (const view of views) view.draw(moment);
    if (playing) invalidate();
  }

  return {
    /**
     * @param {Scene} next
     * @param {boolean} isDark
     */
    show(next, isDark) {
      const isNewStream = next.id !== scene?.id;
      if (isNewStream || (next.patch !== null && scene?.patch === null)) {
        timeline = new Timeline();
        if (next.patch !== null) timeline.apply(JSON.parse(next.patch));
      }
      if (isNewStream || next.cue.id !== scene?.cue.id) {
        const { at = null, settings: cued = {} } = next.cue.id === scene?.cue.id ? {} : next.cue;
        // A lesson's view is its own, and does not outlast it.
        const kept = scene?.lesson ? { ...DEFAULTS, present: settings.present } : settings;
        settings = { ...kept, channel: null, ...cued };
        if (!next.about.timed) settings.pace = "even";
        clock.seek(Math.min(at ?? timeline.opening, timeline.size));
        clock.playing = at === null;
        clock.following = next.patch === null;
      }
      [scene, dark] = [next, isDark];
      draw();
    },

    /**
     * Apply a live stream's patches, numbered from `first`. Return the number of the next one due.
     * @param {string} id
     * @param {number} first
     * @param {Patch[]} patches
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
      document.removeEventListener("keydown", onKey, true);
      stage.dispose();
      root.remove();
    },
  };
}
