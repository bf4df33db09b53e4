/**
 * @file The visitor's own streams: from a paste, a file or a link, through the engine, to a scene.
 *
 * An address names one as `?source=file&paste=ID`, which only this browser can open, or carries it
 * in its fragment. `stream`, `pointer` and `plain` say how it is read.
 */

import { fingerprint } from "../editor/tasks.js";
import { askedReading, followLink } from "../hosts/contents.js";
import { createPastePanel } from "./paste_panel.js";
import { readSharedFile } from "./sharing.js";
import { createStorage, mayHoldKeys } from "./storage.js";

/** @import { Query } from "../address.js" */
/** @import { Shared } from "../data/fragment.js" */
/** @import { Stream } from "../hosts/contents.js" */
/** @import { Opened } from "../hosts/serverless.js" */
/** @import { Read, Site } from "./catalogue.js" */
/** @import { Choices } from "./paste_panel.js" */
/** @import { Paste } from "./storage.js" */

/**
 * @typedef {object} Outcome What `read_paste` of `site/reading.py` returns, with the `Choices`.
 * @property {Pick<Stream, "reading" | "scene" | "namedPositions"> | null} stream
 * @property {number} [number] Which of the paste's streams it is, from 1.
 * @property {string[]} [recordings] Stands in for a paste that is not text, or that may hold keys
 *   beside its responses. Only these are stored and shared.
 * @property {string[]} problems
 */

/**
 * @typedef {object} Page What this needs of the site.
 * @property {(place: Query, fragment?: string) => void} go
 * @property {(shared: Shared) => void} showCode
 * @property {(message: string) => void} tell
 */

const PLACE = ["paste", "stream", "pointer", "plain"];
const NOT_KEPT =
  "This browser does not hold that paste. Paste or drop it again, or ask its owner for the link that Copy link writes.";
const NOT_STORED = "This browser will not store your paste, so a reload will lose it.";

/**
 * Return a file's text if it is UTF-8. Anything else is left for Python to make sense of.
 * @param {File} file
 */
async function contentOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return bytes;
  }
}

/**
 * @param {Site} site
 * @param {Page} page
 */
export function createOwnStreams(site, { go, showCode, tell }) {
  let hasStorageFailed = false;
  const storage = createStorage(() => {
    hasStorageFailed = true;
  });
  /** @type {Map<string, Paste>} Those of this visit, also if they cannot be stored. */
  const pastes = new Map();
  /** @type {Paste | null} The one that the address names. */
  let paste = null;
  /** @type {Query} */
  let place = {};
  /** @type {Shared} What a link must hold to open the stream on screen. */
  let shared = {};
  /** Whether `shared` is one recording, which needs none of the parameters that chose it. */
  let isSharedAsRecording = false;
  /** Counts the changes to the boxes, so that what was just typed is never written over. */
  let edits = 0;

  const panel = createPastePanel({
    onEdit: saveDraft,
    onSubmit: (change) => play({ content: "", ...paste, ...change }),
    onFile: openFile,
    onChoose: (change) => go(placeIn({ ...place, ...change })),
    async onForget() {
      pastes.clear();
      await storage.clear();
      panel.fill({ content: "" });
      go({ source: "file" }, "");
    },
  });

  function saveDraft() {
    edits += 1;
    const typed = panel.typed();
    storage.putDraft({
      ...typed,
      ...(mayHoldKeys(typed) && { content: "" }),
      place: nameOf(place),
    });
  }

  /**
   * @param {Paste} next
   * @param {Query} query
   */
  function play(next, query = {}) {
    if (typeof next.content === "string" && next.name === undefined && !next.content.trim())
      return next.schema ? tell("Now paste a stream, or open a file.") : go({ source: "file" }, "");
    if (typeof next.content === "string" && openShared(next.content)) return;
    const id = `${Date.now().toString(36)}${Math.random().toString(36).slice(2, 6)}`;
    pastes.set(id, next);
    if (!mayHoldKeys(next)) storage.put(id, next);
    // The boxes' text is now a paste. As a draft, Back would show it beside the paste before it.
    if (["", next.content].includes(panel.typed().content)) storage.clearDraft();
    // Another schema leaves the choice of a stream as it was.
    const kept = next.content === paste?.content ? place : {};
    go({ ...kept, ...query, source: "file", paste: id }, "");
  }

  /**
   * If a text is the file that stands in for a long link, open it and return true.
   * @param {string} text
   */
  function openShared(text) {
    try {
      const held = readSharedFile(text);
      if (!held) return false;
      const { text: content, name, schema } = held.shared;
      if (content === undefined) go(held.query, "");
      else play({ content, name, schema }, held.query);
      showCode(held.shared);
    } catch (error) {
      tell(/** @type {Error} */ (error).message);
    }
    return true;
  }

  /** @type {(file: File, isSchema?: boolean) => Promise<void>} */
  async function openFile(file, isSchema = false) {
    if (file.size > site.mostBytes)
      return tell(`${file.name} is larger than the limit of ${site.mostBytes >> 20} MiB.`);
    const content = await (isSchema ? file.text() : contentOf(file)).catch(() => null);
    if (content === null)
      return tell(`${file.name} cannot be read. Choose one file, not a folder.`);
    if (!isSchema) return play({ content, name: file.name, schema: panel.typed().schema });
    panel.submitSchema(`${content}`);
  }

  /** @type {(query: Query, carried: Shared) => Promise<Paste | null>} */
  async function findPaste({ paste: id }, { text, name, schema }) {
    if (text !== undefined) return { content: text, name, schema };
    return id === undefined ? null : (pastes.get(id) ?? (await storage.get(id)) ?? null);
  }

  return {
    element: panel.element,

    /** @type {(files: File[], target: EventTarget | null) => void} */
    openFiles(files, target) {
      if (files.length > 1) tell(`These are ${files.length} files. Open one at a time.`);
      else openFile(files[0], panel.isForSchema(target));
    },

    /** @param {string} content */
    openText: (content) => play({ content, schema: panel.typed().schema }),

    /**
     * Return the query and the fragment's values that open the stream on screen for anyone.
     * @param {Query} link
     */
    share(link) {
      const dropped = isSharedAsRecording ? PLACE : ["paste"];
      const query = Object.fromEntries(Object.entries(link).filter(([k]) => !dropped.includes(k)));
      return { query, shared };
    },

    /**
     * @param {Query} query
     * @param {Shared} carried What the address's fragment holds.
     * @param {Read} read
     * @param {AbortSignal} signal Aborted once the visitor has gone elsewhere.
     * @returns {Promise<Opened>}
     */
    async open(query, carried, read, signal) {
      const editsBefore = edits;
      const [found, draft] = await Promise.all([findPaste(query, carried), storage.getDraft()]);
      signal.throwIfAborted();
      paste = found;
      place = placeIn(carried.text === undefined ? query : { ...query, paste: "" });
      // What was typed at this address and not yet played is still in the boxes after a reload.
      const isDraftOfThis = draft?.place === nameOf(place) || (!found && !place.paste);
      const typed = isDraftOfThis ? draft : undefined;
      const played = found ?? { content: "" };
      if (edits === editsBefore)
        panel.fill(typed?.content ? typed : { ...played, schema: (typed ?? played).schema });
      if (!found) {
        panel.showChoices(null, place);
        return { scene: null, problems: "paste" in query ? [NOT_KEPT] : [] };
      }

      /** @type {Outcome & Choices} */
      const outcome = await read("read_paste", {
        ...found,
        may_hold_keys: mayHoldKeys(found),
        pointer: query.pointer ?? "",
        plain: query.plain === "1",
        stream: /^[0-9]{1,9}$/.test(query.stream) ? Number(query.stream) : 1,
        reading: askedReading(site.rules, query),
      });
      signal.throwIfAborted();
      const { stream, number = 1, problems } = outcome;
      panel.showChoices(outcome, { ...place, stream: `${number}` });
      if (!stream) return { scene: null, problems };

      const content = outcome.recordings ?? found.content;
      if (place.paste && (outcome.recordings || mayHoldKeys(found)))
        storage.put(place.paste, { ...found, content });
      isSharedAsRecording = Array.isArray(content);
      const text = Array.isArray(content) ? content[number - 1] : `${content}`;
      shared = { text, name: found.name, schema: found.schema };

      const { recording: _, lesson: __, ...settings } = query;
      const streams = [{ name: "", recording: 0, ...stream }];
      const opening = { stream: 0, initial: { at: null, settings: {} } };
      const followed = followLink(
        { ...site, title: null, streams, lessons: [], opening },
        settings,
      );
      const own = { at: null, settings: {} }; // so the address says when it is read leniently
      const scene = { ...followed.scene, link: place, own, comparable: site.rules.compare.options };
      const lost = hasStorageFailed && place.paste ? [NOT_STORED] : [];
      return { scene, problems: [...problems, ...followed.problems, ...lost] };
    },
  };
}

/**
 * Return the parameters that name one of the visitor's streams.
 * @param {Query} query
 * @returns {Query}
 */
export function placeIn(query) {
  const given = PLACE.filter((name) => query[name] && `${name}=${query[name]}` !== "plain=0");
  return { source: "file", ...Object.fromEntries(given.map((name) => [name, query[name]])) };
}

/** @param {Query} place Return what tells one paste from another, whichever stream is chosen. */
function nameOf(place) {
  return place.paste ?? fingerprint(location.hash);
}
