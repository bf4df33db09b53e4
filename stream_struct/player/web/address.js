/**
 * @file Turns what is on screen into the page's address, and the address into what is on screen.
 *
 * Nothing else writes the browser's history. An address names a place, which is a recording or a
 * lesson, and holds what the viewer has changed from that place's own settings and position:
 *
 *     ?lesson=3                     the lesson as its author wrote it
 *     ?lesson=3&at=90&lenient=0     moved to position 90, and read strictly
 *
 * The fragment, after `#`, belongs to the host. It is kept until the host sets another.
 */

import { DEFAULTS } from "./settings.js";

/** @import { Settings } from "./settings.js" */
/** @import { Scene } from "./types.js" */

/** @typedef {Record<string, string>} Query The parameters of an address. */

/**
 * @typedef {object} Screen What the player shows.
 * @property {Scene} scene
 * @property {Settings} settings The same object for as long as no setting changes.
 * @property {number} position
 * @property {boolean} playing
 */

/**
 * Where the viewer's choice of a setting follows them. This is `CARRIED_OVER` of `links.py`.
 * @typedef {Partial<Record<keyof Settings, "everywhere" | "between recordings">>} CarriedOver
 */

// Browsers refuse a page that rewrites its address many times a second, as scrubbing would.
const MILLISECONDS_BETWEEN_POSITIONS = 350;

/**
 * Read a query string. A repeated parameter has its last value, but those of `compare` add up.
 * @param {string} search
 * @returns {Query}
 */
export function parseQuery(search) {
  const parameters = new URLSearchParams(search);
  if (parameters.has("compare")) parameters.set("compare", parameters.getAll("compare").join());
  return Object.fromEntries(parameters);
}

/**
 * Return the whole address that has this query, on this page and with its fragment.
 * @param {Query} query
 * @param {string} fragment
 */
export function addressOf(query, fragment = readFragment()) {
  const url = new URL(location.href);
  url.search = `${new URLSearchParams(query)}`;
  url.hash = fragment;
  return url.href;
}

/** Return what follows the `#` of the address, still percent-encoded. */
export function readFragment() {
  return location.hash.slice(1);
}

/**
 * Return the query that leads back to what is on screen.
 * @param {Screen} screen
 * @returns {Query}
 */
export function linkTo(screen) {
  return { ...screen.scene.link, at: `${screen.position}`, ...spell(changedSettings(screen)) };
}

/**
 * Keep the address and the screen in step.
 *
 * `open` is called with each query that is to be shown. When the host has shown it, it calls
 * `shown`. Until then the screen is out of date, so nothing of it is written to the address.
 *
 * @param {(query: Query) => void} open
 * @param {CarriedOver} carriedOver
 * @param {string[]} reserved Parameters that belong to the page around the player, and always stay.
 */
export function createAddress(open, carriedOver, reserved = []) {
  /** @type {Query} The query of the current entry of the history. */
  let query = locationQuery();
  /** @type {Query} The parameters that name the recording or lesson on screen. */
  let place = {};
  /** @type {Screen | null} What the player drew last. */
  let screen = null;
  /** The names of the settings that the viewer arrived with. The place may set the same values. */
  let brought = namesForEverywhere(query);
  /** @type {"opening a link" | "moving" | "playing a stream" | "nothing to play"} */
  let state = "opening a link";
  /** Runs briefly after a position is written. The next position waits until it ends. */
  let timer = 0;
  let isPositionUnsaved = false;

  /**
   * @param {Query} next
   * @param {{isNewEntry?: boolean, fragment?: string}} options
   */
  function write(next, { isNewEntry = false, fragment = readFragment() } = {}) {
    query = next;
    if (screen?.settings.embed) return;
    const url = new URL(addressOf(next, fragment));
    for (const [name, value] of new URLSearchParams(location.search))
      if (reserved.includes(name)) url.searchParams.append(name, value);
    const own = screen && state === "playing a stream" ? spellOwn(screen.scene) : null;
    writeHistory(url.href, { own }, isNewEntry);
  }

  /** @param {boolean} isLeaving The position of a stream that is playing is written only then. */
  function save(isLeaving = false) {
    isPositionUnsaved = false;
    if (!screen || state !== "playing a stream") return;
    const { scene, position, playing } = screen;
    const isLive = scene.patch === null;
    const at = isLive || (playing && !isLeaving) ? query.at : `${position}`;
    const moved = at === undefined || at === `${scene.own?.at}` ? null : { at };
    write({ ...place, ...moved, ...spell(changedSettings(screen)) });
  }

  function savePosition() {
    isPositionUnsaved = true;
    if (timer) return;
    save();
    timer = setTimeout(() => {
      timer = 0;
      if (isPositionUnsaved) savePosition();
    }, MILLISECONDS_BETWEEN_POSITIONS);
  }

  function saveOnLeaving() {
    if (screen?.playing || isPositionUnsaved) save(true);
  }

  /** @param {Query} link A link with `loop=1` asks for it in every lesson, looping or not. */
  function namesForEverywhere(link) {
    const rules = Object.entries(carriedOver);
    return rules.filter(([name, to]) => to === "everywhere" && name in link).map(([name]) => name);
  }

  /**
   * Return the viewer's choices that follow them to another place.
   * @param {Query} destination
   * @returns {Partial<Settings>}
   */
  function carriedTo(destination) {
    if (!screen) return {};
    const chosen = [...brought, ...Object.keys(changedSettings(screen))];
    const isBetweenRecordings = !screen.scene.lesson && !("lesson" in destination);
    const follows = (/** @type {keyof Settings} */ name) =>
      chosen.includes(name) &&
      (carriedOver[name] === "everywhere" || (name in carriedOver && isBetweenRecordings));
    return pick(screen.settings, follows);
  }

  /**
   * Leave the current entry as the screen has it, and start the next.
   * @param {Query} next
   * @param {{isNewEntry: boolean, fragment?: string}} options
   */
  function leaveFor(next, options) {
    saveOnLeaving();
    state = "moving";
    write(next, options);
  }

  /** Show what the address says. This is all that Back and Forward do. */
  function read() {
    [query, state] = [locationQuery(), "opening a link"];
    brought = namesForEverywhere(query);
    open(query);
  }

  function locationQuery() {
    const entries = Object.entries(parseQuery(location.search));
    return Object.fromEntries(entries.filter(([name]) => !reserved.includes(name)));
  }

  /**
   * An author's edit wins over what they did in the player before it. Each entry remembers the
   * lesson as it was, so after a reload the parameters that the edit concerns can be dropped.
   * @param {Scene} scene
   */
  function dropWhatWasEdited(scene) {
    const [before, now] = [history.state?.own, spellOwn(scene)];
    if (!scene.lesson || !before) return;
    const kept = Object.entries(query).filter(([name]) => before[name] === now[name]);
    if (kept.length === Object.keys(query).length) return;
    state = "moving";
    write(Object.fromEntries(kept));
    open(query);
  }

  /**
   * Go to another recording or lesson, in a new entry of the history.
   * @param {Query} destination
   * @param {string} [fragment] By default the current one stays.
   */
  function go(destination, fragment) {
    const carried = carriedTo(destination);
    brought = Object.keys(carried);
    leaveFor({ ...spell(carried), ...destination }, { isNewEntry: true, fragment });
    open(query);
  }

  const life = new AbortController();
  addEventListener("popstate", read, { signal: life.signal });
  addEventListener("pagehide", saveOnLeaving, { signal: life.signal });

  return {
    read,
    go,

    /**
     * Go to a lesson of the tour that is on screen. A link's code was for the lesson that is left.
     * @param {number} number
     */
    goToLesson(number) {
      go({ ...(place.tour ? { tour: place.tour } : null), lesson: `${number}` }, "");
    },

    /**
     * Have the stream on screen measured in another way, in a new entry of the history.
     * @param {Query} link
     */
    readAgain(link) {
      leaveFor({ ...place, ...link }, { isNewEntry: true });
      open(query);
    },

    /**
     * Record a move that the host has made by itself, as the app's sidebar does. Return the
     * settings that carry over, which the host must give the player before it calls `shown`.
     * @param {Query} destination
     */
    moveTo(destination) {
      const carried = carriedTo(destination);
      brought = Object.keys(carried);
      leaveFor(destination, { isNewEntry: !isSameQuery(destination, place) });
      return carried;
    },

    /** @param {Query} other Whether this is what the address says now. */
    says: (other) => isSameQuery(other, locationQuery()),

    /**
     * The host has shown what it was last asked for.
     * @param {Scene | null} scene `null` if there is nothing to play.
     * @param {Query | null} where The place, if it has an address although no link can share it.
     */
    shown(scene, where = null) {
      const hasMoved = state === "moving";
      place = where ?? scene?.link ?? {};
      state = scene ? "playing a stream" : "nothing to play";
      isPositionUnsaved = false;
      if (hasMoved) save();
      else if (scene) dropWhatWasEdited(scene);
    },

    /** @param {Screen} next What the player has just drawn. */
    follow(next) {
      const before = screen;
      screen = next;
      if (!before || state !== "playing a stream") return;
      const hasPaused = !next.playing && (before.playing || next.position !== before.position);
      if (next.settings !== before.settings || (hasPaused && before.playing)) save();
      else if (hasPaused) savePosition();
    },

    dispose() {
      life.abort();
      clearTimeout(timer);
    },
  };
}

/**
 * @param {string} url
 * @param {unknown} state
 */
function writeHistory(url, state, isNewEntry = false) {
  if (!/^(https?|file):$/.test(location.protocol)) return; // a notebook's frame has no address
  try {
    // A frame shares its history with the page around it, whose Back button is not ours to use.
    if (isNewEntry && window === parent) history.pushState(state, "", url);
    else history.replaceState(state, "", url);
  } catch (error) {
    // A sandboxed frame may not change its address. The player works without one.
    if (!(error instanceof DOMException && error.name === "SecurityError")) throw error;
  }
}

/**
 * Return the settings that differ from the place's own.
 * @param {Screen} screen
 */
function changedSettings({ scene, settings }) {
  const own = spellOwn(scene);
  return pick(settings, (name) => spellValue(settings[name]) !== own[name]);
}

/**
 * Return all that a place shows when its address says nothing more, as parameters.
 * @param {Scene} scene
 */
function spellOwn({ own }) {
  return spell({ ...DEFAULTS, ...own?.settings, at: own?.at });
}

/**
 * @param {object} values
 * @returns {Query}
 */
function spell(values) {
  return Object.fromEntries(Object.entries(values).map(([name, one]) => [name, spellValue(one)]));
}

/** @param {unknown} value A list is written with commas, and `null` as nothing. */
function spellValue(value) {
  return `${typeof value === "boolean" ? Number(value) : (value ?? "")}`;
}

/**
 * @param {Settings} settings
 * @param {(name: keyof Settings) => boolean} isWanted
 * @returns {Partial<Settings>}
 */
function pick(settings, isWanted) {
  const names = /** @type {(keyof Settings)[]} */ (Object.keys(DEFAULTS));
  return Object.fromEntries(names.filter(isWanted).map((name) => [name, settings[name]]));
}

/**
 * @param {Query} one
 * @param {Query} other
 */
function isSameQuery(one, other) {
  return Object.keys({ ...one, ...other }).every((name) => one[name] === other[name]);
}
