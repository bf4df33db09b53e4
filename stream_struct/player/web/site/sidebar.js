/** @file The site's sidebar: its recordings, its lessons, and the place for the visitor's own file. */

import { addressOf } from "../address.js";
import { button, el, segments, setAttribute } from "../dom.js";

/** @import { Query } from "../address.js" */
/** @import { Site } from "./catalogue.js" */

/** @typedef {"recordings" | "lessons" | "file"} Source */

/**
 * On a narrow screen the sidebar is a bar at the top, whose lists open when they are asked for.
 * @param {Site} site
 * @param {HTMLElement} ownPanel
 * @param {(place: Query, fragment: string) => void} go
 */
export function createSidebar(site, ownPanel, go) {
  /** @type {Map<HTMLAnchorElement, Query>} */
  const links = new Map();

  /** @type {(place: Query, ...words: (string | Node)[]) => HTMLElement} */
  function item(place, ...words) {
    const link = Object.assign(el("a", "", ...words), { href: addressOf(place, "") });
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return; // it opens in another tab
      event.preventDefault();
      setOpen(false);
      go(place, "");
    });
    links.set(link, place);
    return el("li", "", link);
  }

  const recordings = site.groups.flatMap(({ heading, recordings }) => [
    el("h2", "", heading),
    el(
      "ul",
      "",
      ...recordings.map(({ name, title, label }) =>
        item({ recording: name }, title, el("span", "footnote", label ?? "")),
      ),
    ),
  ]);
  const lessons = site.tours.flatMap(({ title, lessons, link }) => [
    el("h2", "", title),
    el("ol", "", ...lessons.map((text, n) => item({ ...link, lesson: `${n + 1}` }, text))),
  ]);
  const panels = {
    recordings: el("nav", "places", ...recordings),
    lessons: el("nav", "places", ...lessons),
    file: ownPanel,
  };

  /** @type {Record<Source, [place: Query, fragment: string]>} Each source opens where it was left. */
  const lastPlaces = {
    recordings: [{ recording: site.groups[0].recordings[0].name }, ""],
    lessons: [{ lesson: "1" }, ""],
    file: [{ source: "file" }, ""],
  };
  /** @type {Source | null} */
  let current = null;
  const names = { recordings: "Recordings", lessons: "Lessons", file: "Your file" };
  const tabs = segments("Source", names, (source) => {
    setOpen(source !== current || !element.hasAttribute("data-open"));
    if (source !== current) go(...lastPlaces[source]);
  });
  tabs.buttons[1].hidden = site.tours.length === 0;

  const licences = Object.assign(el("a", "", "Licences"), { href: site.licences });
  const skip = button("Skip to the player", () =>
    document.querySelector(/** @type {"div"} */ (".ss-root"))?.focus(),
  );
  skip.classList.add("ss-skip");
  const list = el("div", "sidebar-panels", ...Object.values(panels), el("p", "footnote", licences));
  const element = el(
    "aside",
    "sidebar",
    skip,
    el("b", "brand", "stream_struct"),
    tabs.element,
    list,
  );

  /** @param {boolean} isOpen */
  function setOpen(isOpen) {
    const hadFocus =
      !tabs.element.contains(document.activeElement) && element.matches(":focus-within");
    setAttribute(element, "data-open", isOpen);
    // On a narrow screen the focus would vanish with the list.
    if (hadFocus && !document.activeElement?.checkVisibility())
      tabs.buttons.find(({ value }) => value === current)?.focus();
  }

  /** @param {HTMLElement} link `scrollIntoView` would also scroll a page that embeds this one. */
  function reveal(link) {
    const [inner, outer] = [link.getBoundingClientRect(), list.getBoundingClientRect()];
    if (inner.top < outer.top || inner.bottom > outer.bottom)
      list.scrollTop += inner.top - outer.top - outer.height / 2;
  }

  return {
    element,
    setOpen,

    /**
     * @param {Query} place The parameters that name what is on screen.
     * @param {string} fragment The address's, if that holds the stream.
     */
    show(place, fragment) {
      current = "source" in place ? "file" : "lesson" in place ? "lessons" : "recordings";
      lastPlaces[current] = [place, fragment];
      tabs.show(current);
      for (const [source, panel] of Object.entries(panels)) panel.hidden = source !== current;
      for (const [link, { recording, tour, lesson }] of links) {
        const isHere =
          recording === place.recording && tour === place.tour && lesson === place.lesson;
        // The course's later lessons are below the fold of the list.
        if (isHere && !link.ariaCurrent) link.scrollIntoView({ block: "nearest" });
        setAttribute(link, "aria-current", isHere && "page");
        if (isHere) reveal(link);
      }
    },
  };
}
