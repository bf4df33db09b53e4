/** @file The engine as a page uses it: this package's Python, in a worker that starts on first use. */

import { onThePage } from "./connection.js";
import { createParts, EngineError } from "./parts.js";
import { callPython, startPython } from "./python.js";

/** @import { Connection } from "./connection.js" */
/** @import { Locate, OnProgress } from "./parts.js" */

/** @typedef {{onProgress?: OnProgress, signal?: AbortSignal}} CallOptions */

// The browser's stack runs out before Python's own guard raises a `RecursionError`.
const STACK_OVERFLOW = /Maximum call stack size|too much recursion/;
const TOO_DEEP = "The JSON nests far deeper than the limit, so it cannot be read.";

/** @param {any} error */
function explainOverflow(error) {
  throw STACK_OVERFLOW.test(error?.message) ? new EngineError(TOO_DEEP, false) : error;
}

/** @param {Locate} locate */
export function createEngine(locate) {
  const parts = createParts(locate);
  /** @type {Connection | null} */
  let python = null;
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();

  /** @type {(name: string, keywords: Record<string, unknown>, options: CallOptions) => Promise<any>} */
  async function callNow(name, keywords, { onProgress = () => {}, signal }) {
    signal?.throwIfAborted();
    if (!python || python.isClosed) python = await startPython(parts, onThePage, onProgress);
    signal?.throwIfAborted();
    const stop = () => python?.close(signal?.reason);
    signal?.addEventListener("abort", stop);
    return callPython(parts, python, { name, keywords }, onProgress, (kind, share) => {
      if (kind !== "pause") onProgress({ words: "Reading…", share });
    }).finally(() => signal?.removeEventListener("abort", stop));
  }

  return {
    parts,

    /**
     * Call a function of this package, after any earlier calls. It never runs a visitor's code.
     *
     * A failure is an `EngineError`, and calling again is the retry. An abort stops the worker,
     * so the next call finds a new Python.
     * @param {string} name As in `stream_struct.player.pasted:open_paste`.
     * @param {Record<string, unknown>} keywords JSON values, or byte arrays for `bytes`.
     * @param {CallOptions} options
     */
    call(name, keywords = {}, options = {}) {
      const result = queue.then(() => callNow(name, keywords, options)).catch(explainOverflow);
      queue = result.catch(() => {});
      return result;
    },
  };
}

/** @typedef {ReturnType<typeof createEngine>} Engine */
