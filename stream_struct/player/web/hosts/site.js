/** @file The site: the player beside a sidebar, with the engine for whatever is not held as data. */

import { readFragment as fragmentOfAddress } from "../address.js";
import { readFragment } from "../data/fragment.js";
import { el } from "../dom.js";
import { createEngine } from "../engine/client.js";
import { createCatalogue, findEntry } from "../site/catalogue.js";
import { createNotice, createProgress } from "../site/notice.js";
import { createOwnStreams, placeIn } from "../site/own_streams.js";
import { createInvitation, listenForPastes } from "../site/paste_panel.js";
import { downloadSharedFile, sharedLink } from "../site/sharing.js";
import { createSidebar } from "../site/sidebar.js";
import { startPlayer } from "./serverless.js";

/** @import { Query } from "../address.js" */
/** @import { Shared } from "../data/fragment.js" */
/** @import { LinkedCode } from "../editor/tasks.js" */
/** @import { Read, Site } from "../site/catalogue.js" */

const READING = "stream_struct.site.reading";
const TOO_LONG =
  "This is too long for a link. Send it as a file instead: dropped on this page, it opens at this moment.";

/** A browser lets a page that was opened from a file fetch nothing. */
function explainServing() {
  return el(
    "main",
    "invitation",
    el("h1", "", "This site needs a web server"),
    el("p", "", "It was opened as a file. To serve it, run this in its folder:"),
    el("pre", "", "python -m http.server"),
    el(
      "p",
      "",
      "Then open http://localhost:8000. To publish it, copy the folder to a static host.",
    ),
  );
}

/**
 * @param {Site} site
 * @param {Promise<unknown>} plotly
 */
export default function start(site, plotly) {
  if (location.protocol === "file:") return document.body.append(explainServing());

  const engine = createEngine(() => site.engine);
  const [notice, progress] = [createNotice(), createProgress()];
  const catalogue = createCatalogue(offerRetry);
  const own = createOwnStreams(site, { go, showCode, tell: notice.show });
  const sidebar = createSidebar(site, own.element, go);
  const invitation = Object.assign(createInvitation(site.kindsOfInput), { hidden: true });
  const stage = el("div", "site-stage", notice.element, progress.element);
  document.body.append(sidebar.element, stage);
  document.body.className = "ss-site";
  listenForPastes(own.openText, own.openFiles);

  /** Aborted when the visitor goes on to another address. */
  let visit = new AbortController();
  /** The fragment whose code is in the editor already, where the visitor may have changed it. */
  let fragmentWithCode = "";
  /** @type {LinkedCode | null} It waits for its scene, whose exercise would take its place. */
  let waitingCode = null;
  let isOwn = false;

  const { address, player } = startPlayer(stage, {
    carriedOver: site.carriedOver,
    host: { plotly, engine, linkTo },
    open,
    onShown(scene) {
      progress.show(null);
      if (waitingCode) player.editor?.open(waitingCode);
      waitingCode = null;
      invitation.hidden = scene !== null || !isOwn;
      if (isOwn) sidebar.setOpen(scene === null);
    },
  });
  stage.append(invitation);

  /** @type {(place: Query, fragment?: string) => void} */
  function go(place, fragment) {
    address.go(place, fragment);
  }

  /** @param {Shared} shared */
  function showCode({ code, language }) {
    if (code !== undefined && language) waitingCode = { code, language };
  }

  /**
   * Offer a button for a failure that may not happen twice, and pass any other on.
   * @param {any} error
   */
  function offerRetry(error) {
    if (error?.needsReload) notice.show(error.message, { Reload: () => location.reload() });
    else if (error?.canRetry) notice.show(error.message, { "Try again": address.read });
    else throw error;
  }

  /** @param {Query} query */
  async function open(query) {
    visit.abort();
    visit = new AbortController();
    const { signal } = visit;
    /** @type {Read} */
    const read = (name, keywords) =>
      engine.call(`${READING}:${name}`, keywords, {
        signal,
        onProgress: (state) => signal.aborted || progress.show(state),
      });
    notice.clear();
    sidebar.element.hidden = query.embed === "1"; // also while the engine loads

    const fragment = fragmentOfAddress();
    const carried = await readFragment(fragment).catch((error) => {
      notice.show(error.message);
      return /** @type {Shared} */ ({});
    });
    signal.throwIfAborted();
    if (fragment !== fragmentWithCode) showCode(carried);
    fragmentWithCode = fragment;

    isOwn = carried.text !== undefined || query.source === "file";
    const entry = findEntry(site, query);
    sidebar.show(isOwn ? placeIn(query) : entry.place, isOwn ? fragment : "");
    try {
      return await (isOwn
        ? own.open(query, carried, read, signal)
        : catalogue.open(entry, query, read));
    } catch (error) {
      signal.throwIfAborted();
      offerRetry(error);
      return { scene: null, problems: [] };
    }
  }

  /** @param {Query} link */
  async function linkTo(link) {
    const stream = link.source === "file" ? own.share(link) : { query: link, shared: {} };
    const shared = { ...stream.shared, ...player.editor?.shared() };
    const url = await sharedLink(stream.query, shared);
    const download = () => downloadSharedFile(stream.query, shared);
    if (url === null) notice.show(TOO_LONG, { "Download the file": download });
    return url;
  }
}
