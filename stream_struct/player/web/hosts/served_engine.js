/** @file The engine in the app. Its server fetches it on first use: see `ui/engine_address.py`. */

import { createEngine } from "../engine/client.js";
import { EngineError } from "../engine/parts.js";

/** @typedef {{id: string, url: string}} EngineReply The address is that of the engine's status. */

const MILLISECONDS_BETWEEN_LOOKS = 300;
const LONGEST_WAIT_FOR_REPLY_MILLISECONDS = 60_000;
const NO_REPLY = "The app's server did not answer. Check that it is running, and try again.";

/** @param {(id: string) => void} ask Sends the server a request for the engine. */
export function createServedEngine(ask) {
  /** @type {(reply: EngineReply) => void} */
  let onReply = () => {};

  /** @returns {Promise<string>} */
  const askForStatus = () =>
    new Promise((resolve, reject) => {
      const asked = `${Math.random()}`;
      onReply = ({ id, url }) => id === asked && resolve(url);
      setTimeout(reject, LONGEST_WAIT_FOR_REPLY_MILLISECONDS, new EngineError(NO_REPLY, true));
      ask(asked);
    });

  /** @type {import("../engine/parts.js").Locate} */
  async function locate(onStep) {
    const url = new URL(await askForStatus(), document.baseURI);
    for (;;) {
      url.search = `${Math.random()}`; // Streamlit lets any cache on the way keep the file
      const { step, manifest, error } = await (await fetch(url)).json();
      if (manifest) return new URL(manifest, url).href;
      if (error) throw new EngineError(error, true);
      onStep(step);
      await new Promise((resolve) => setTimeout(resolve, MILLISECONDS_BETWEEN_LOOKS));
    }
  }

  return {
    engine: createEngine(locate),
    /** @param {EngineReply | null} reply The server repeats its last one with every page. */
    hear: (reply) => reply && onReply(reply),
  };
}
