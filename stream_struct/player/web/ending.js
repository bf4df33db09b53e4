/** @file How the stream ends, always on screen, so that a cut or failed one never looks finished. */

import { changeDetector, el, icon, setAttribute, setText } from "./dom.js";

/** @import { Moment, View } from "./types.js" */

const WORDS = {
  complete: ["Complete", "runs to a normal end"],
  truncated: ["Truncated", "will be cut short"],
  refused: ["Refused", "ends in a refusal"],
  error: ["Error", "ends in an error"],
};

/** @param {Moment} moment */
function describeTiming({ scene, channel, settings, timeline }) {
  if (!scene.about.timed) return "No recorded timing: played at an even pace";
  const first = channel.way(settings.policy).summary.scores?.delta.firstTime ?? null;
  if (first === null) return "";
  const whole = timeline.deltaAt(channel.positionOf(channel.length))?.time ?? first;
  const rest = channel.trace.cursor(channel.length).done ? "whole answer" : "broke off";
  return `First field after ${first.toFixed(2)} s · ${rest} after ${whole.toFixed(2)} s`;
}

/** @returns {View & {timing: HTMLElement}} */
export function createEnding() {
  const element = el("div", "ending");
  element.role = "status";
  const timing = el("span", "footnote timing");
  const changed = changeDetector();
  return {
    element,
    timing,
    draw(moment) {
      const { status } = moment.timeline;
      const ending = moment.ended ? status.ending : null;
      setText(timing, describeTiming(moment));
      if (!changed(ending, status.ending, status.message)) return;
      setAttribute(element, "data-ending", ending ?? "pending");
      if (ending) {
        const message = status.message ?? "The stream ended normally.";
        element.replaceChildren(
          icon(ending === "complete" ? "final" : "cross"),
          el("b", "", WORDS[ending][0]),
          el("span", "", message),
        );
      } else {
        const outlook = status.ending
          ? `This stream ${WORDS[status.ending][1]}.`
          : `Live: ${status.message ?? "connecting"}`;
        element.replaceChildren(
          icon("arriving"),
          el("b", "", "Streaming"),
          el("span", "", outlook),
        );
      }
    },
  };
}
