/** @file A tab for each channel, marked with how far that channel has come. */

import { button, changeDetector, el, icon, setAttribute } from "../dom.js";

/** @import { IconName } from "../dom.js" */
/** @import { Channel } from "../data/timeline.js" */
/** @import { Controls, PlayerState, View } from "../types.js" */

/**
 * @param {Channel} channel
 * @param {PlayerState} state
 * @returns {IconName}
 */
function progress(channel, { position, ended, timeline }) {
  const offset = channel.offsetAt(position);
  if (channel.faultAt(offset)) return "cross";
  const whole = channel.hasDocument
    ? channel.isDoneAt(position)
    : offset === channel.characters.length &&
      (position < timeline.size || timeline.status.ending === "complete");
  if (whole) return "final";
  if (ended) return "cross";
  return offset ? "arriving" : "waiting";
}

/**
 * @param {Channel} channel
 * @param {Controls} controls
 */
function createTab(channel, controls) {
  const element = button("", () => controls.choose({ channel: channel.number }));
  const changed = changeDetector();
  /** @param {PlayerState} state */
  const draw = (state) => {
    const picture = progress(channel, state);
    element.hidden = state.limit !== null && channel.offsetAt(state.limit) === 0;
    setAttribute(element, "aria-pressed", `${channel === state.channel}`);
    if (changed(picture, channel.label)) element.replaceChildren(icon(picture), channel.label);
  };
  return { element, draw };
}

/**
 * @param {Controls} controls
 * @returns {View}
 */
export function createChannels(controls) {
  const element = el("div", "channels");
  element.role = "group";
  element.ariaLabel = "Channel";
  const changed = changeDetector();
  /** @type {View[]} */
  let tabs = [];
  return {
    element,
    draw(state) {
      const { channels } = state.timeline;
      if (changed(channels, channels.length)) {
        tabs = channels.length > 1 ? channels.map((channel) => createTab(channel, controls)) : [];
        element.replaceChildren(...tabs.map((tab) => tab.element));
      }
      for (const tab of tabs) tab.draw(state);
    },
  };
}
