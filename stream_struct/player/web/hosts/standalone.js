/** @file The player on a page of its own, with no server: its address says what it shows. */

import { addressOf } from "../address.js";
import { el, setChildren } from "../dom.js";
import { createPlayer } from "../player.js";
import { follow } from "./talk.js";

/** @import { Talk } from "./talk.js" */
/** @import { Scene } from "../types.js" */

/** These stay with the viewer from one lesson or recording to the next. */
const CARRIED = ["present", "embed", "loop"];

/** @param {string} search */
function parameters(search) {
  const query = new URLSearchParams(search);
  if (query.has("compare")) query.set("compare", query.getAll("compare").join());
  return Object.fromEntries(query);
}

/**
 * @param {Talk} talk
 * @param {(query: Record<string, string>) => void} onChoose
 */
function createContents({ title, lessons, streams }, onChoose) {
  const titles = new Map(streams.map(({ name, scene }) => [name, scene.about.title]));
  /** @type {(label: string, options: HTMLOptionElement[]) => HTMLElement} */
  const group = (label, options) => Object.assign(el("optgroup", "", ...options), { label });
  /** @type {(text: string, link: Record<string, string>) => HTMLOptionElement} */
  const option = (text, link) => new Option(text, `${new URLSearchParams(link)}`);
  const menu = el(
    "select",
    "",
    group(
      "Lessons",
      lessons.map(({ card }) =>
        option(`${card.number} · ${card.title}`, { lesson: `${card.number}` }),
      ),
    ),
    group(
      "Recordings",
      [...titles].map(([recording, text]) => option(text, { recording })),
    ),
  );
  menu.ariaLabel = "Lesson or recording";
  menu.addEventListener("change", () => onChoose(parameters(menu.value)));
  return { menu, element: el("nav", "contents", el("b", "", title ?? ""), menu) };
}

/**
 * @param {Talk} talk
 * @param {Promise<unknown>} plotly
 */
export default function start(talk, plotly) {
  const contents = talk.lessons.length ? createContents(talk, go) : null;
  const warnings = el("div", "warnings");
  warnings.role = "alert";
  const frame = el("main", "frame");
  document.body.append(contents?.element ?? "", warnings, frame);
  const player = createPlayer(frame, {
    plotly,
    lesson: contents ? (number) => go({ lesson: `${number}` }) : undefined,
    // The reading that a stream offers is held without the other parsers.
    read: ({ compare: _, ...link }) => go(link),
  });
  const dark = matchMedia("(prefers-color-scheme: dark)");
  /** @type {Scene} */
  let scene;

  /** @param {Record<string, string>} query */
  function show(query) {
    const followed = follow(talk, query);
    // A notebook's frame has no address to copy.
    scene = location.protocol === "about:" ? { ...followed.scene, link: null } : followed.scene;
    setChildren(
      warnings,
      followed.problems.map((problem) => el("p", "", problem)),
    );
    if (contents) contents.menu.value = `${new URLSearchParams(scene.link ?? {})}`;
    player.show(scene, dark.matches);
  }

  /** @param {Record<string, string>} place */
  function go(place) {
    const carried = Object.entries(player.controls.link()).filter(([key]) => CARRIED.includes(key));
    const query = { ...place, ...Object.fromEntries(carried) };
    // A frame shares its history with the page around it, whose Back button is not ours to use.
    if (window === parent && scene.link) history.pushState(null, "", addressOf(query));
    show(query);
  }

  dark.addEventListener("change", () => player.show(scene, dark.matches));
  addEventListener("popstate", () => show(parameters(location.search)));
  show(parameters(location.search));
}
