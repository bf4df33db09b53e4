/** @file How the stream ends, always on screen, so that a cut or failed one never looks finished. */

import { button, changeDetector, el, formatCount, icon, setAttribute } from "../dom.js";

/** @import { Controls, PlayerState, Spot, Status } from "../types.js" */

const NAMES = { complete: "Complete", truncated: "Truncated", refused: "Refused", error: "Error" };
const OUTLOOKS = {
  complete: "",
  truncated: "This stream will be cut short.",
  refused: "This stream ends in a refusal.",
  error: "This stream ends in an error.",
};

/** @param {Controls} [controls] Without them, no other reading is offered. */
export function createEnding(controls) {
  const element = el("div", "ending");
  element.role = "status";
  const changed = changeDetector();

  /**
   * Return a button that reads more of the stream, or reads a repaired one strictly, or no button.
   * @param {Status} status
   */
  function readAgainButton({ fullerReading, repairs }) {
    const read = controls?.host.read;
    if (!read || !(fullerReading || repairs)) return [];
    const options = fullerReading?.options.map((name) => [name, "1"]) ?? [["lenient", "0"]];
    const label = fullerReading?.label ?? "Read strictly";
    return [button(label, () => read({ ...controls.link(), ...Object.fromEntries(options) }))];
  }

  return {
    element,
    /** @param {Spot & {limit?: number | null}} spot */
    draw({ timeline: { status }, ended, limit = null }) {
      const ending = ended ? status.ending : null;
      // A live stream has a new status with each patch, and a screen reader would read each out.
      if (!changed(ending, status.ending && status, status.message, limit)) return;
      setAttribute(element, "data-ending", ending ?? "pending");
      setAttribute(element, "data-mended", ending !== null && status.repairs > 0);
      setAttribute(element, "data-caveat", ending !== null && status.caveat !== null);
      if (!ending) {
        const live = `Live: ${status.message ?? "connecting"}`;
        const outlook = status.ending ? OUTLOOKS[status.ending] : live;
        element.replaceChildren(
          icon("arriving"),
          words("Streaming", limit === null ? [outlook] : []),
        );
        return;
      }
      const { repairs, caveat, message, notes } = status;
      const mended = repairs
        ? `, with ${formatCount(repairs)} repair${repairs > 1 ? "s" : ""}`
        : "";
      element.replaceChildren(
        icon(ending !== "complete" || caveat ? "cross" : repairs ? "mend" : "final"),
        words(NAMES[ending] + mended + (caveat ? `, but ${caveat}` : ""), [message, ...notes]),
        ...readAgainButton(status),
      );
    },
  };
}

/**
 * @param {string} name
 * @param {(string | null)[]} sentences
 */
function words(name, sentences) {
  const said = sentences.flatMap((sentence) => (sentence ? [" ", sentence] : []));
  return el("span", "", el("b", "", name), ...said);
}

/**
 * Say when the first field of the channel on screen came, and when the answer was whole.
 * @param {PlayerState} state
 */
export function describeTiming({ scene, channel, settings, timeline }) {
  if (!scene.about.timed) return "No recorded timing: played at an even pace";
  const first = channel.way(settings.policy).summary.scores?.delta.firstTime ?? null;
  if (first === null) return "";
  const answers = [...new Set([channel, ...timeline.answers])];
  const [own, ...others] = answers.map(
    (one) => timeline.deltaAt(one.positionOf(one.length))?.time ?? first,
  );
  const isWhole =
    timeline.status.ending === "complete" && answers.every((one) => one.isDoneAt(timeline.size));
  const call = others.length > 0 && channel.isDoneAt(timeline.size);
  return [
    `First field after ${first.toFixed(2)} s`,
    ...(call
      ? [
          `this ${channel.kind === "tool" ? "call" : "document"} whole ${(own - first).toFixed(2)} s later`,
        ]
      : []),
    `${isWhole ? "whole answer" : "broke off"} after ${Math.max(own, ...others).toFixed(2)} s`,
  ].join(" · ");
}
