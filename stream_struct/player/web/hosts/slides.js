/** @file A tour on paper: a still player for each lesson, one to a page. See `animation/camera.py`. */

import { el } from "../dom.js";
import { createPlayer } from "../player.js";
import { isDark } from "./theme.js";

/** @import { Scene } from "../types.js" */

/**
 * Add a slide, and return it once all of it is drawn.
 * @param {Scene} scene
 * @param {Promise<unknown>} plotly
 */
async function addSlide(scene, plotly) {
  const slide = document.body.appendChild(el("section", "slide"));
  slide.style.height = `${innerHeight}px`;
  const player = createPlayer(slide, { plotly });
  player.show(scene, isDark());
  await player.ready;
  await nextLayout();
  // Paper cannot scroll, so a slide whose words do not fit grows taller.
  const root = /** @type {HTMLElement} */ (slide.firstElementChild);
  slide.style.height = `${innerHeight + root.scrollHeight - root.clientHeight}px`;
  await nextLayout();
  return slide;
}

/** Wait for the player to notice its size, to fit its type to it, and to draw again. */
async function nextLayout() {
  for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
}

/**
 * @param {Scene[]} scenes
 * @param {Promise<unknown>} plotly
 */
export default function start(scenes, plotly) {
  document.body.className = "ss-slides";
  const paper = document.head.appendChild(el("style"));

  const film = {
    /** @param {number} index Which lesson to add, after those before it. */
    async addSlide(index) {
      await plotly; // the player would give up waiting for it on a slow machine
      const slide = await addSlide(scenes[index], plotly);
      slide.style.setProperty("page", `slide-${index}`);
      paper.append(`@page slide-${index} { size: ${innerWidth}px ${slide.style.height}; }`);
    },
  };
  Object.assign(window, { film });
}
