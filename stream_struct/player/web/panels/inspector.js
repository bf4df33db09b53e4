/** @file The strip under the form, with a tab for each way of looking at the text. */

import { el, segments, setChildren } from "../dom.js";
import { createBuffer, createRepair } from "./buffer.js";
import { createWhy } from "./why.js";
import { createWire } from "./wire.js";

/** @import { Controls, Settings, View } from "../types.js" */

/**
 * @param {Controls} controls
 * @param {() => void} invalidate
 * @returns {View}
 */
export function createInspector(controls, invalidate) {
  /** @type {Record<Settings["panel"], View & {legend?: HTMLElement}>} */
  const panes = {
    buffer: createBuffer(controls),
    repair: createRepair(controls),
    why: createWhy(),
    wire: createWire(invalidate),
  };
  const tabs = segments(
    "Panel",
    { buffer: "Buffer", repair: "Repair", why: "Why held?", wire: "Wire" },
    (panel) => controls.choose({ panel }),
  );
  tabs.element.classList.add("ss-tabs");
  const head = el("div", "card-head");
  const element = el("section", "card inspector");
  element.ariaLabel = "Inspector";
  return {
    element,
    draw(state) {
      // The other panels explain what comes next, or show the rest of a chunk.
      const name = state.limit === null ? state.settings.panel : "buffer";
      const pane = panes[name];
      tabs.show(name);
      for (const tab of tabs.buttons) tab.disabled = state.limit !== null && tab.value !== name;
      setChildren(head, pane.legend ? [tabs.element, pane.legend] : [tabs.element]);
      setChildren(element, [head, pane.element]);
      pane.draw(state);
    },
  };
}
