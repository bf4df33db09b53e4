/** @file The player under a camera, which moves it a step at a time. See `animation/camera.py`. */

import { Timeline } from "../data/timeline.js";
import { createPlayer } from "../player.js";
import { DEFAULTS } from "../settings.js";
import { Clock } from "../transport/clock.js";
import { isDark } from "./theme.js";

/**
 * @param {import("../types.js").Scene} scene
 * @param {Promise<unknown>} plotly
 */
export default function start(scene, plotly) {
  const timeline = new Timeline();
  timeline.apply(scene.patch ?? "");
  const first = scene.initial.at ?? timeline.opening;
  document.body.className = "ss-filmed";
  // The player would give up waiting for Plotly on a slow machine, so it is made afterwards.
  const loaded = plotly.then(async () => {
    const player = createPlayer(document.body, { plotly });
    player.show({ ...scene, initial: { ...scene.initial, at: first } }, isDark());
    await player.ready;
    return player;
  });

  const film = {
    /**
     * Return the position in each frame, by the player's own clock.
     * @param {number} frameRate
     * @param {number} most
     */
    positions(frameRate, most) {
      const clock = new Clock();
      clock.seek(first);
      const positions = [first];
      while (clock.position < timeline.size && positions.length < most) {
        clock.tick(1 / frameRate, timeline, { ...DEFAULTS, ...scene.initial.settings });
        positions.push(clock.position);
      }
      return positions;
    },

    /** @param {number} position */
    async show(position) {
      (await loaded).controls.seek(position);
      // What the player draws in answer to its own layout takes one more frame.
      await new Promise(requestAnimationFrame);
    },
  };
  Object.assign(window, { film });
}
