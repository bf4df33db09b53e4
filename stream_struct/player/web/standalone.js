/** @file The player on a page of its own, with no server. */

import { createPlayer } from "./player.js";

/** @param {import("./types.js").Scene} scene */
export default function start(scene) {
  const player = createPlayer(document.body, { plotly: Promise.resolve() });
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const show = () => player.show(scene, dark.matches);
  dark.addEventListener("change", show);
  show();
}
