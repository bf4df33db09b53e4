/** @file The player as a Streamlit component. */

import { createPlayer } from "../player.js";

/** @import { Scene } from "../types.js" */

/** @type {WeakMap<Element, {player: ReturnType<typeof createPlayer>, unmount: () => void}>} */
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
 * Run Plotly once. That blocks the page for a while, so the still is painted first.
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

/**
 * @param {HTMLElement} parent
 * @param {(name: string, value: unknown) => void} ask
 * @param {string} plotlyUrl
 */
function mount(parent, ask, plotlyUrl) {
  const player = createPlayer(parent, {
    plotly: loadPlotly(plotlyUrl),
    lesson: (number, presenting) =>
      ask("lesson", { lesson: `${number}`, present: `${+presenting}` }),
    dialog: (request) => ask("dialog", request),
    read: (link) => ask("read", link),
  });
  /** @param {Event} event */
  const onPatches = (event) => {
    const { id, first, patches, onGap } = /** @type {CustomEvent} */ (event).detail;
    const due = player.extend(id, first, patches);
    if (due < first + patches.length) onGap(due);
  };
  window.addEventListener("stream-struct-patches", onPatches);
  const unmount = () => {
    window.removeEventListener("stream-struct-patches", onPatches);
    mounted.delete(parent);
    player.dispose();
  };
  const entry = { player, unmount };
  mounted.set(parent, entry);
  return entry;
}

/**
 * Streamlit calls this again on each change of data or theme.
 * @param {{data: [scene: Scene, plotlyUrl: string], parentElement: HTMLElement,
 *   setTriggerValue: (name: string, value: unknown) => void}} component
 */
export default function render({ data: [scene, plotlyUrl], parentElement, setTriggerValue }) {
  const { player, unmount } =
    mounted.get(parentElement) ?? mount(parentElement, setTriggerValue, plotlyUrl);
  player.show(scene, isDark(parentElement));
  return unmount;
}
