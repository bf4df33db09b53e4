/** @file The engine in the app. Its server fetches it on first use: see `ui/engine_address.py`. */

import { createEngine } from "../engine/client.js";
import { EngineError } from "../engine/parts.js";

/** @typedef {{id: string, url?: string, error?: string}} EngineReply */

/** @param {(id: string) => void} ask Sends the server a request for the engine's address. */
export function createServedEngine(ask) {
  /** @type {(reply: EngineReply) => void} */
  let onReply = () => {};

  /** @returns {Promise<string>} */
  const locate = () =>
    new Promise((resolve, reject) => {
      const asked = `${Math.random()}`;
      onReply = ({ id, url, error }) => {
        if (id !== asked) return;
        if (url) resolve(url);
        else reject(new EngineError(`${error}`, true));
      };
      ask(asked);
    });

  return {
    engine: createEngine(locate),
    /** @param {EngineReply | null} reply The server repeats its last one with every page. */
    hear: (reply) => reply && onReply(reply),
  };
}
