/** @file Play, step, scrub, speed and policy. */

import {
  button,
  changeDetector,
  el,
  formatCount,
  icon,
  segments,
  select,
  setAttribute,
  setText,
} from "../dom.js";
import { createScrubber } from "./scrubber.js";

/** @import { Controls, Policy, View } from "../types.js" */

const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];

/** @type {Record<Policy, string>} */
export const PROMISES = {
  eager: "shows all that parses now, and may take it back",
  growing: "lets strings grow, holds numbers, and never takes anything back",
  stable: "shows only what is final",
};

/**
 * @param {Controls} controls
 * @returns {View}
 */
export function createTransport(controls) {
  const play = button("Play", controls.toggle, "play");
  play.classList.add("ss-play");
  const scrubber = createScrubber(controls.seek);
  const [total, part] = [el("span", "counter"), el("span", "counter part")];
  const counters = el("span", "counters", total, part);
  const unit = select(
    "Step by",
    [
      ["character", "character"],
      ["delta", "delta"],
    ],
    (step) => controls.choose({ step }),
  );
  const speed = select(
    "Speed",
    SPEEDS.map((value) => [`${value}`, `${value}×`]),
    (value) => controls.choose({ speed: Number(value) }),
  );
  const pace = select(
    "Pace",
    [
      ["even", "even pace"],
      ["recorded", "as recorded"],
    ],
    (value) => controls.choose({ pace: value }),
  );
  const policy = segments(
    "Policy",
    { eager: "eager", growing: "growing", stable: "stable" },
    (value) => controls.choose({ policy: value }),
  );
  policy.element.classList.add("ss-policies");
  for (const [index, promise] of Object.values(PROMISES).entries())
    policy.buttons[index].title = promise;
  const present = button("Present", () => controls.choose({ present: !presenting }), "expand");
  present.classList.add("ss-present");
  let presenting = false;

  const element = el(
    "div",
    "transport",
    el("div", "cluster", play, button("Restart", controls.restart, "restart")),
    el(
      "div",
      "cluster steps",
      button("Step back", () => controls.step(-1), "back"),
      unit,
      button("Step forward", () => controls.step(1), "forward"),
    ),
    el("div", "cluster scrubber", scrubber.element, counters),
    el("div", "cluster pacing", speed, pace),
    el("div", "cluster modes", policy.element, present),
  );
  const playChanged = changeDetector();
  const settingsChanged = changeDetector();

  return {
    element,
    draw({ position, timeline, playing, settings, scene, channel, length, limit }) {
      if (playChanged(playing)) {
        play.ariaLabel = play.title = playing ? "Pause" : "Play";
        play.replaceChildren(icon(playing ? "pause" : "play"));
      }
      if (settingsChanged(settings, scene)) {
        const value = `${settings.speed}`;
        if (![...speed.options].some((option) => option.value === value)) {
          speed.add(new Option(`${value}×`, value));
        }
        speed.value = value;
        unit.value = settings.step;
        pace.value = settings.pace;
        pace.disabled = !scene.about.timed;
        policy.show(settings.policy);
        presenting = settings.present;
        present.ariaLabel = presenting ? "Exit projector mode" : "Projector mode";
        present.title = presenting ? "Exit projector mode (Escape)" : "Projector mode";
        present.replaceChildren(...(presenting ? [icon("cross"), "Exit"] : [icon("expand")]));
      }
      const size = limit === null ? formatCount(timeline.size) : "?";
      scrubber.draw(position, limit ?? timeline.size);
      // The chart and the scores count the document alone, and links the whole stream.
      const differ =
        limit === null &&
        channel.length > 0 &&
        channel.length !== timeline.size &&
        timeline.status.ending;
      setAttribute(counters, "data-both", Boolean(differ));
      total.style.minWidth = `${2 * size.length + (differ ? 11 : 2)}ch`;
      setText(total, `${differ ? "stream " : ""}${formatCount(position)} / ${size}`);
      setText(
        part,
        differ ? `document ${formatCount(length)} / ${formatCount(channel.length)}` : "",
      );
    },
  };
}
