/** @file The player as a Streamlit component. `ui/playback.py` is the server's side of it. */

import { addressOf, createAddress } from "../address.js";
import { readFragment, writeFragment } from "../data/fragment.js";
import { changeDetector, el } from "../dom.js";
import { createPlayer } from "../player.js";
import { createServedEngine } from "./served_engine.js";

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
 * @property {import("./served_engine.js").EngineReply | null} engine
 */

/**
 * @typedef {object} Component What Streamlit hands over.
 * @property {[page: Page, plotlyUrl: string]} data
 * @property {HTMLElement} parentElement
 * @property {(name: string, value: unknown) => void} setStateValue
 * @property {(name: string, value: unknown) => void} setTriggerValue
 */

const CODE_IS_TOO_LONG = "This code is too long for a link. Copy it into a file, and send that.";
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
  const fragmentChanged = changeDetector();

  const address = createAddress(request, carriedOver, STREAMLIT_PARAMETERS);
  const served = createServedEngine((id) => streamlit.setStateValue("engine", id));
  const warning = parentElement.appendChild(el("p", "link-warning"));
  warning.role = "alert";

  /** Show the code that the address holds, if any. It is never run from here. */
  async function openSharedCode() {
    try {
      const { code, language } = await readFragment(location.hash);
      warning.textContent = "";
      if (code !== undefined) player?.editor?.open({ code, language });
    } catch (error) {
      warning.textContent = /** @type {Error} */ (error).message;
    }
  }

  /** @param {Query} query */
  async function linkTo(query) {
    const shared = player?.editor?.shared();
    const fragment = shared ? await writeFragment(shared) : "";
    warning.textContent = fragment === null ? CODE_IS_TOO_LONG : "";
    return fragment === null ? null : addressOf(query, fragment);
  }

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
      engine: served.engine,
      linkTo,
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
    const { id, settings } = scene.initial;
    const isUnchanged =
      left?.scene.id === scene.id && JSON.stringify(left.scene.own) === JSON.stringify(scene.own);
    if (move.kind === "switch" && isUnchanged) {
      // Whoever can reach the sidebar has stopped presenting.
      const resumed = { ...left.settings, present: false };
      return {
        ...scene,
        initial: { id, at: left.position, playing: left.playing, settings: resumed },
      };
    }
    const { lenient, multiple, compare } = settings;
    const started = { ...scene.own?.settings, ...carried, lenient, multiple, compare };
    return { ...scene, initial: { id, at: scene.own?.at ?? null, settings: started } };
  }

  /** @param {Page} page */
  function show(page) {
    const { scene, place, move } = page;
    served.hear(page.engine);
    const isFirstOfServer = page.request === null && move.kind === "link";
    if (isFirstOfServer && moveChanged(move.id)) {
      // The viewer may have pressed Back while the page loaded, or the server has restarted.
      if (shown || !address.says(move.query)) return address.read();
    }
    if (awaited !== null && page.request !== awaited) return;
    const isLink = !shown || (move.kind === "link" && move.id !== shown.move.id);
    const isNew = sceneChanged(move.id, scene?.id, scene?.initial.id);
    [shown, awaited] = [page, null];
    play(isNew && !isLink ? followServer(page) : scene);
    if (isNew) address.shown(scene, place);
    if (fragmentChanged(location.hash, player)) openSharedCode();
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
    warning.remove();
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
