/** @file An exported file: the player, under a menu of the lessons and recordings that it holds. */

import { parseQuery } from "../address.js";
import { el } from "../dom.js";
import { followLink } from "./contents.js";
import { startPlayer } from "./serverless.js";

/** @import { Query } from "../address.js" */
/** @import { Contents } from "./contents.js" */

/**
 * @param {Contents} contents
 * @param {(place: Query) => void} onChoose
 */
function createMenu({ title, lessons, streams, opening }, onChoose) {
  // A stream that only a question uses would give its answer away, and words alone have none.
  const told = lessons.filter(({ card }) => card.hasStream && !card.question);
  const names = new Set([opening, ...told].map(({ stream }) => streams[stream ?? -1]?.name));
  const recordings = streams.filter(
    (stream) =>
      names.has(stream.name) && stream === streams.find(({ name }) => name === stream.name),
  );
  /** @type {(label: string, options: HTMLOptionElement[]) => HTMLElement} */
  const group = (label, options) =>
    Object.assign(el("optgroup", "", ...options), { label, hidden: options.length === 0 });
  /** @type {(text: string, place: Query) => HTMLOptionElement} */
  const option = (text, place) => new Option(text, `${new URLSearchParams(place)}`);
  const select = el(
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
      recordings.map(({ name, scene }) => option(scene.about.title, { recording: name })),
    ),
  );
  select.ariaLabel = "Lesson or recording";
  select.addEventListener("change", () => onChoose(parseQuery(select.value)));
  return { select, element: el("nav", "contents", el("b", "", title ?? ""), select) };
}

/**
 * @param {Contents} contents
 * @param {Promise<unknown>} plotly
 */
export default function start(contents, plotly) {
  const menu = contents.lessons.length ? createMenu(contents, (place) => address.go(place)) : null;
  document.body.append(menu?.element ?? "");
  const { address } = startPlayer(document.body, {
    carriedOver: contents.carriedOver,
    host: {
      plotly,
      // The other readings of a stream are held without the parsers that it is compared with.
      read: ({ compare: _, ...link }) => address.readAgain(link),
      ...(menu ? null : { lesson: undefined }),
    },
    open(query) {
      const { scene, problems } = followLink(contents, query);
      const hasAddress = location.protocol !== "about:"; // a notebook's frame has none to copy
      return { scene: hasAddress ? scene : { ...scene, link: null }, problems };
    },
    onShown(scene) {
      if (menu) menu.select.value = `${new URLSearchParams(scene?.link ?? {})}`;
    },
  });
}
