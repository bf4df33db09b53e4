/** @file The player as a Streamlit component. `ui/playback.py` is the server's side of it. */

import { createAddress } from "../address.js";
import { changeDetector } from "../dom.js";
import { createPlayer } from "../player.js";

/** @import { CarriedOver, Query, Screen } from "../address.js" */
/** @import { Scene } from "../types.js" */

/**
 * @typedef {object} Page What the server has to show.
 * @property {Scene | null} scene
 * @property {string} source The tab of the sidebar.
 * @property {Query} place
 * @property {{id: string, kind: "link" | "choice" | "switch", query: Query}} move See `Move`.
 * @property {string | null} request The id of the last query that the server got from here.
 * @property {CarriedOver} carriedOver
 */

/**
 * @typedef {object} Component What Streamlit hands over.
 * @property {[page: Page, plotlyUrl: string]} data
 * @property {HTMLElement} parentElement
 * @property {(name: string, value: unknown) => void} setStateValue
 * @property {(name: string, value: unknown) => void} setTriggerValue
 */

const STREAMLIT_PARAMETERS = ["embed", "embed_options"];

/** @type {WeakMap<Element, ReturnType<typeof mount>>} */
const mounted = new WeakMap();
/** @type {Promise<unknown> | undefined} */
let plotly;

/** @param {HTMLElement} parent */
function isDark(parent) {
  const probe = parent.appendChild(document.createElement("i"));
  probe.style.color = "var(--st-background-color)";
  const [red, green, blue] = getComputedStyle(probe)
    .color.split(/[^\d.]+/)
    .slice(1)
    .map(Number);
  probe.remove();
  return red + green + blue < 3 * 128;
}

/**
 * Run Plotly once. That blocks the page for a while, so the form is painted first.
 * @param {string} url
 */
function loadPlotly(url) {
  plotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { id: "ss-plotly" });
    script.onload = resolve;
    script.onerror = () => reject(new Error("Plotly did not arrive. Reload the page."));
    document.head.append(script);
    requestAnimationFrame(() => setTimeout(() => script.setAttribute("src", url)));
  });
  return plotly;
}

/** @param {Component} component */
function mount({ data: [{ carriedOver }, plotlyUrl], parentElement, ...streamlit }) {
  /** @type {ReturnType<typeof createPlayer> | null} There is none while nothing can be played. */
  let player = null;
  /** @type {Page | null} */
  let shown = null;
  /** @type {string | null} The id of a query that the server has yet to answer. */
  let awaited = null;
  /** @type {Map<string, Screen>} What each source showed last. */
  const lastScreens = new Map();
  const [moveChanged, sceneChanged] = [changeDetector(), changeDetector()];

  const address = createAddress(request, carriedOver, STREAMLIT_PARAMETERS);

  /** @param {Query} query It is sent as state, which Streamlit repeats with every later run. */
  function request(query) {
    awaited = `${Math.random()}`;
    streamlit.setStateValue("request", { id: awaited, query });
  }

  /** @param {Scene | null} scene */
  function play(scene) {
    if (!scene) {
      player?.dispose();
      player = null;
      return;
    }
    player ??= createPlayer(parentElement, {
      plotly: loadPlotly(plotlyUrl),
      lesson: address.goToLesson,
      read: address.readAgain,
      dialog: (dialog) => streamlit.setTriggerValue("dialog", dialog),
      onDraw(screen) {
        if (shown) lastScreens.set(shown.source, screen);
        address.follow(screen);
      },
    });
    player.show(scene, isDark(parentElement));
  }

  /**
   * Record a move that the server made, and start its scene with what only the browser knows: the
   * choices that carry over, or where the viewer was when they left this source.
   * @param {Page} page
   * @returns {Scene | null}
   */
  function followServer({ scene, source, place, move }) {
    const carried = address.moveTo(place);
    if (!scene) return null;
    const left = lastScreens.get(source);
    const { id, settings } = scene.cue;
    const isUnchanged =
      left?.scene.id === scene.id && JSON.stringify(left.scene.own) === JSON.stringify(scene.own);
    if (move.kind === "switch" && isUnchanged) {
      // Whoever can reach the sidebar has stopped presenting.
      const resumed = { ...left.settings, present: false };
      return { ...scene, cue: { id, at: left.position, playing: left.playing, settings: resumed } };
    }
    const { lenient, multiple, compare } = settings;
    const started = { ...scene.own?.settings, ...carried, lenient, multiple, compare };
    return { ...scene, cue: { id, at: scene.own?.at ?? null, settings: started } };
  }

  /** @param {Page} page */
  function show(page) {
    const { scene, place, move } = page;
    const isFirstOfServer = page.request === null && move.kind === "link";
    if (isFirstOfServer && moveChanged(move.id)) {
      // The viewer may have pressed Back while the page loaded, or the server has restarted.
      if (shown || !address.says(move.query)) return address.read();
    }
    if (awaited !== null && page.request !== awaited) return;
    const isLink = !shown || (move.kind === "link" && move.id !== shown.move.id);
    const isNew = sceneChanged(move.id, scene?.id, scene?.cue.id);
    [shown, awaited] = [page, null];
    play(isNew && !isLink ? followServer(page) : scene);
    if (isNew) address.shown(scene, place);
  }

  /** @param {Event} event */
  function onPatches(event) {
    const { id, first, patches, onGap } = /** @type {CustomEvent} */ (event).detail;
    const due = player?.extend(id, first, patches) ?? 0;
    if (due < first + patches.length) onGap(due);
  }
  addEventListener("stream-struct-patches", onPatches);

  function unmount() {
    removeEventListener("stream-struct-patches", onPatches);
    mounted.delete(parentElement);
    address.dispose();
    play(null);
  }

  return { show, unmount };
}

/**
 * Streamlit calls this again on each change of data or theme.
 * @param {Component} component
 */
export default function render(component) {
  const entry = mounted.get(component.parentElement) ?? mount(component);
  mounted.set(component.parentElement, entry);
  entry.show(component.data[0]);
  return entry.unmount;
}
