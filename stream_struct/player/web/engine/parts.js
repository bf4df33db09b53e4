/** @file Downloading the engine's files, which `engine/files.py` writes. Each is fetched once. */

/**
 * @typedef {object} Manifest
 * @property {Record<string, {file: string, size: number}>} parts
 * @property {Record<string, string>} partOfModule Which part holds a module that Python may import.
 * @property {string} worker The text of `worker.js`.
 * @property {URL} url
 *
 * @typedef {[path: string, content: Uint8Array][]} Files
 * @typedef {(onStep: (words: string) => void) => string | Promise<string>} Locate Gives the
 *   address of the manifest, and may say meanwhile what it waits for.
 * @typedef {(progress: {words: string, share: number | null}) => void} OnProgress
 */

/** A failure whose message is written for the visitor. */
export class EngineError extends Error {
  /**
   * @param {string} message
   * @param {boolean} canRetry Whether the same request may work next time.
   */
  constructor(message, canRetry) {
    super(message);
    this.canRetry = canRetry;
  }
}

const LONGEST_SILENCE_MILLISECONDS = 60_000;
const NOT_LOADED = "The engine could not be loaded. Check the connection, and try again.";
const REPLACED = "The engine's files are missing. If this site has been updated, reload the page.";

/**
 * @param {URL} url
 * @param {(bytes: number) => void} [onBytes]
 */
async function download(url, onBytes) {
  const silence = new AbortController();
  const startTimer = () => setTimeout(() => silence.abort(), LONGEST_SILENCE_MILLISECONDS);
  let timer = startTimer();
  try {
    const response = await fetch(url, { signal: silence.signal });
    if (response.status === 404) throw new EngineError(REPLACED, true);
    if (!response.ok || !response.body) throw new EngineError(NOT_LOADED, true);
    const counter = new TransformStream({
      transform(chunk, controller) {
        clearTimeout(timer);
        timer = startTimer();
        onBytes?.(chunk.length);
        controller.enqueue(chunk);
      },
    });
    return await new Response(response.body.pipeThrough(counter)).blob();
  } finally {
    clearTimeout(timer);
  }
}

/**
 * A damaged part fails here, on gzip's checksum.
 * @param {Blob} packed
 * @returns {Promise<Files>}
 */
async function unpack(packed) {
  const stream = packed.stream().pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  let end = bytes.indexOf("\n".charCodeAt(0)) + 1;
  /** @type {[string, number][]} */
  const index = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  return index.map(([path, size]) => {
    end += size;
    return [path, bytes.subarray(end - size, end)];
  });
}

/** @param {Locate} locate */
export function createParts(locate) {
  /** @type {Map<string, Promise<any>>} */
  const loads = new Map();
  /** @type {Map<string, number>} */
  const received = new Map();
  const progress = new EventTarget();
  /** What `locate` waits for. */
  let step = "";

  /**
   * Keep what has loaded and forget what has failed, so that asking again is a retry.
   * @template T
   * @param {string} name
   * @param {() => Promise<T>} load
   * @returns {Promise<T>}
   */
  function once(name, load) {
    const loading =
      loads.get(name) ??
      load().catch((error) => {
        loads.delete(name);
        throw error instanceof EngineError ? error : new EngineError(NOT_LOADED, true);
      });
    loads.set(name, loading);
    return loading;
  }

  /** @returns {Promise<Manifest>} */
  const manifest = () =>
    once("manifest", async () => {
      const address = await locate((words) => {
        step = words;
        progress.dispatchEvent(new Event("step"));
      });
      const url = new URL(address, document.baseURI);
      return { ...JSON.parse(await (await download(url)).text()), url };
    });

  /** @param {string} name */
  const part = (name) =>
    once(name, async () => {
      const { parts, url } = await manifest();
      received.set(name, 0);
      const packed = await download(new URL(parts[name].file, url), (bytes) => {
        received.set(name, (received.get(name) ?? 0) + bytes);
        progress.dispatchEvent(new Event("bytes"));
      });
      return unpack(packed);
    });

  return {
    manifest,

    /**
     * Return the files of each of the named parts.
     * @param {string[]} names
     * @param {string} words What to call the wait.
     * @param {OnProgress} onProgress
     */
    async load(names, words, onProgress) {
      const reportStep = () => onProgress({ words: step, share: null });
      progress.addEventListener("step", reportStep);
      const { parts } = await manifest().finally(() =>
        progress.removeEventListener("step", reportStep),
      );
      /** @param {(name: string) => number} measure */
      const sum = (measure) => names.reduce((total, name) => total + measure(name), 0);
      const size = sum((name) => parts[name].size);
      const report = () => onProgress({ words, share: sum((n) => received.get(n) ?? 0) / size });
      progress.addEventListener("bytes", report);
      try {
        return await Promise.all(names.map(part));
      } finally {
        progress.removeEventListener("bytes", report);
      }
    },
  };
}

/** @typedef {ReturnType<typeof createParts>} Parts */
