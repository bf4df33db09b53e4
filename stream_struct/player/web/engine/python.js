/** @file Starting Python in a worker, and calling its functions. `engine/calls.py` is the other side. */

import { Connection } from "./connection.js";
import { EngineError } from "./parts.js";

/** @import { Listener, Place } from "./connection.js" */
/** @import { OnProgress, Parts } from "./parts.js" */

const LONGEST_START_MILLISECONDS = 120_000;
const NO_START = "Python did not start. It needs a recent browser that allows WebAssembly.";

/**
 * @param {Parts} parts
 * @param {Place} place
 * @param {OnProgress} onProgress
 */
export async function startPython(parts, place, onProgress) {
  onProgress({ words: "Loading Python…", share: null });
  const [python, ours] = await parts.load(["python", "package"], "Loading Python…", onProgress);
  const { worker, partOfModule } = await parts.manifest();
  onProgress({ words: "Starting Python…", share: null });
  const connection = new Connection(worker, place);
  // Where WebAssembly is refused, Pyodide only logs a warning and never finishes.
  const giveUp = () => connection.close(new EngineError(NO_START, true));
  const timer = setTimeout(giveUp, LONGEST_START_MILLISECONDS);
  await connection
    .request("startPython", { python, ours, onDemand: Object.keys(partOfModule) })
    .finally(() => clearTimeout(timer));
  return connection;
}

/**
 * Call a function. If it imports a package that is not there yet, fetch that and call it again.
 * @param {Parts} parts
 * @param {Connection} connection
 * @param {{name: string, keywords: Record<string, unknown>}} call
 * @param {OnProgress} onProgress
 * @param {Listener} listener It hears `begin` before each try, and `pause` before each fetch.
 */
export async function callPython(parts, connection, { name, keywords }, onProgress, listener) {
  const entries = Object.entries(keywords);
  const binary = entries.filter(([, value]) => value instanceof Uint8Array);
  const json = JSON.stringify(Object.fromEntries(entries.filter((one) => !binary.includes(one))));
  const { partOfModule } = await parts.manifest();
  for (;;) {
    listener("begin", null);
    const { result, error, needs } = await connection.request(
      "call",
      { name, json, binary },
      listener,
    );
    if (error) throw new EngineError(error, false);
    if (!needs) return result;
    listener("pause", null);
    const [files] = await parts.load([partOfModule[needs]], `Loading ${needs}…`, onProgress);
    await connection.request("install", { files });
  }
}
