/**
 * @file The Web Worker. It fetches nothing: the page sends it every file, and then its requests.
 *
 * This module imports nothing of the player's, because its text is started as a `data:` URL.
 * `connection.js` is the other side.
 */

/** @typedef {[path: string, content: Uint8Array<ArrayBuffer>][]} Files */
/** @typedef {(kind: string, json: string) => void} Send */

const BYTES_PER_PAGE = 65_536;
const NO_PARSE = "The code must define a function called parse, which takes the text so far.";
/** `JSON.stringify` refuses a BigInt, so its digits pass through it as a marked string. */
const MARKED_BIGINT = /"\\u0000BigInt (-?\d+)"/g;
const LARGEST_BIGINT = 10n ** 4000n; // Python refuses to read an integer of over 4,300 digits
const { stringify } = JSON; // taken now, since a visitor's code may replace it

/** @type {any} */
let pyodide;
/** @type {any} */
let caller;

/** Where printed text goes, once a visitor's code may run. */
let emitOutput = (/** @type {string} */ _text) => {};

/** @param {BlobPart} source */
const urlOf = (source) => URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

/** @param {Files} files */
function install(files) {
  for (const [name, content] of files) {
    const path = `/packages/${name}`;
    pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    pyodide.FS.writeFile(path, content);
  }
}

/** @param {{python: Files, ours: Files, onDemand: string[]}} request */
async function startPython({ python, ours, onDemand }) {
  const files = Object.fromEntries(python);
  // Pyodide asks for its WebAssembly and its standard library by address.
  globalThis.fetch = async (url) => {
    const content = files[`${url}`.split("/").at(-1) ?? ""];
    if (!content) throw new TypeError("Code that runs here has no network.");
    return new Response(content, { headers: { "Content-Type": "application/wasm" } });
  };
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    import(urlOf(files["pyodide.mjs"])),
    import(urlOf(files["pyodide.asm.mjs"])),
  ]);
  pyodide = await loadPyodide({
    indexURL: "https://pyodide.invalid/",
    lockFileContents: new TextDecoder().decode(files["pyodide-lock.json"]),
    createPyodideModule,
    env: { PYTHONPATH: "/packages", PYTHONDONTWRITEBYTECODE: "1" },
  });
  const decoder = new TextDecoder();
  /** @param {Uint8Array} bytes */
  const write = (bytes) => {
    emitOutput(decoder.decode(bytes, { stream: true }));
    return bytes.length;
  };
  pyodide.setStdout({ write, isatty: true });
  pyodide.setStderr({ write, isatty: true });
  pyodide.setStdin({ stdin: () => null });
  install(ours);
  pyodide.runPython("import importlib; importlib.invalidate_caches()");
  caller = pyodide.pyimport("stream_struct.engine.calls").Caller(onDemand);
}

/**
 * Make ready for a visitor's code: send what it prints to the page, and limit Python's memory.
 * @param {{mostOutput: number, mostMemory: number}} limits In characters and in bytes.
 * @param {Send} send
 */
function limit({ mostOutput, mostMemory }, send) {
  let room = mostOutput + 1; // the page knows by the extra character that there was more
  emitOutput = (text) => {
    if (room > 0 && text) send("output", stringify(text.slice(0, room)));
    room -= text.length;
  };
  for (const level of /** @type {const} */ (["log", "info", "debug", "warn", "error"]))
    console[level] = (...values) => room > 0 && emitOutput(`${values.map(printable).join(" ")}\n`);
  globalThis.postMessage = () => {}; // a flood of messages would hold up the page

  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (/** @type {any} */ pages) {
    if (this.buffer.byteLength + pages * BYTES_PER_PAGE > mostMemory) throw new RangeError();
    return grow.call(this, pages);
  };
}

/** @param {unknown} value */
function printable(value) {
  const isData = typeof value === "object" && !(value instanceof Error);
  return isData ? writeFrame(value) : String(value);
}

/**
 * Write a frame as JSON. What JSON cannot hold becomes text, where it would become null.
 * This must agree with `written` in `analysis/child/node_side.mjs`, which the command uses.
 * @param {unknown} frame
 */
function writeFrame(frame) {
  try {
    const json = stringify(frame, (_, value) => {
      if (typeof value === "bigint")
        return -LARGEST_BIGINT < value && value < LARGEST_BIGINT ? `\0BigInt ${value}` : `${value}`;
      if (typeof value === "number" && !Number.isFinite(value)) return `${value}`;
      return value instanceof Map ? Object.fromEntries(value) : value;
    });
    return json?.replace(MARKED_BIGINT, "$1") ?? "null";
  } catch {
    return '"<a value that cannot be written as JSON>"';
  }
}

/**
 * Describe what a visitor's JavaScript threw, with its line if that can be found.
 * @param {any} error
 */
function describeError(error) {
  const text = error instanceof Error ? `${error}` : writeFrame(error);
  const line = /your_code\.js:(\d+)/.exec(error?.stack)?.[1];
  return [text, line ? Number(line) : null];
}

/**
 * A syntax error has no stack trace. A browser gives its line only when it reports the error.
 * @param {unknown} error
 */
function lineOfSyntaxError(error) {
  let line = null;
  /** @param {ErrorEvent} event */
  const note = (event) => {
    event.preventDefault();
    line = event.lineno;
  };
  addEventListener("error", note, { once: true });
  reportError(error);
  return line;
}

/**
 * The twin of `run` in `engine/running.py`, for a parser in JavaScript.
 * @param {{code: string, jobs: {text: string, lengths: number[]}[]}} request
 * @param {Send} send
 */
async function runJavaScript({ code, jobs }, send) {
  /** @param {object} value */
  const answer = (value) => send("event", stringify(value));
  const ending = 'export const __parse = typeof parse === "undefined" ? null : parse;';
  let parse;
  try {
    ({ __parse: parse } = await import(urlOf(`${code}\n${ending}\n//# sourceURL=your_code.js`)));
  } catch (error) {
    const [text, line] = describeError(error);
    const found = line ?? (error instanceof SyntaxError ? lineOfSyntaxError(error) : null);
    return answer({ error: [text, found], stopped: "crash" });
  }
  if (typeof parse !== "function") return answer({ error: [NO_PARSE], stopped: "crash" });
  answer({});
  for (const { text, lengths } of jobs) {
    const characters = [...text]; // a length counts code points, as Python does
    for (const length of lengths) {
      try {
        answer({ frame: writeFrame(await parse(characters.slice(0, length).join(""))) });
      } catch (error) {
        answer({ error: describeError(error) });
      }
    }
  }
}

/**
 * What the page may ask for. Each returns the JSON of its reply, or nothing.
 * @type {Record<string, (request: any, send: Send) => unknown>}
 */
const REQUESTS = {
  startPython,
  limit,
  runJavaScript,
  install: ({ files }) => install(files),
  call: ({ name, json, binary }, send) => caller.call(name, json, binary, send),
};

addEventListener(
  "message",
  ({ ports: [port] }) => {
    const post = port.postMessage.bind(port);
    /** @type {Send} */
    const send = (kind, json) => post([kind, json]);
    port.onmessage = async ({ data: [kind, request] }) => {
      try {
        send("reply", `${(await REQUESTS[kind](request, send)) ?? "{}"}`);
      } catch (error) {
        send("crash", stringify(`${error}`.trim().split("\n").at(-1)));
      }
    };
  },
  { once: true },
);
