/** @file The player on a page with no server, where the address alone says what it shows. */

import { createAddress } from "../address.js";
import { el, setChildren } from "../dom.js";
import { createPlayer } from "../player.js";
import { isDark, onThemeChange } from "./theme.js";

/** @import { CarriedOver, Query } from "../address.js" */
/** @import { Host } from "../settings.js" */
/** @import { Scene } from "../types.js" */

/**
 * @typedef {object} Opened Where a query leads.
 * @property {Scene | null} scene `null` if there is nothing to play.
 * @property {string[]} problems The parts of the query that were ignored, as sentences.
 */

/**
 * @typedef {object} Options
 * @property {(query: Query) => Opened | Promise<Opened>} open If calls overlap, the last one wins.
 * @property {CarriedOver} carriedOver
 * @property {Host} host Its members take the place of the usual `lesson` and `read`.
 * @property {(scene: Scene | null, query: Query) => void} [onShown]
 */

/**
 * Add the warnings and the player to `parent`, and show what the address says.
 * @param {Element} parent
 * @param {Options} options
 */
export function startPlayer(parent, { open, carriedOver, host, onShown }) {
  const warnings = el("div", "warnings");
  warnings.role = "alert";
  const frame = el("main", "frame");
  parent.append(warnings, frame);

  const address = createAddress(show, carriedOver);
  const player = createPlayer(frame, {
    onDraw: address.follow,
    lesson: address.goToLesson,
    read: address.readAgain,
    ...host,
  });
  /** @type {Scene | null} */
  let scene = null;
  let requests = 0;

  /** @param {Query} query */
  async function show(query) {
    const request = ++requests;
    /** @type {Opened} */
    let opened;
    try {
      opened = await open(query);
    } catch (error) {
      opened = { scene: null, problems: [error instanceof Error ? error.message : `${error}`] };
    }
    if (request !== requests) return;
    scene = opened.scene;
    setChildren(
      warnings,
      opened.problems.map((problem) => el("p", "", problem)),
    );
    frame.hidden = scene === null;
    if (scene) player.show(scene, isDark());
    else player.clear();
    onShown?.(scene, query);
    address.shown(scene);
  }

  onThemeChange(() => scene && player.show(scene, isDark()));
  address.read();
  return { address, player };
}
