/**
 * @file The Web Worker. It fetches nothing: the page sends it every file, and then its requests.
 *
 * This module imports nothing of the player's, because its text is started as a `data:` URL.
 * `connection.js` is the other side.
 */

/** @typedef {[path: string, content: Uint8Array<ArrayBuffer>][]} Files */
/** @typedef {(kind: string, json: string) => void} Send */

/** @type {any} */
let pyodide;
/** @type {any} */
let caller;

/** @param {BlobPart} source */
const importSource = (source) =>
  import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));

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
    importSource(files["pyodide.mjs"]),
    importSource(files["pyodide.asm.mjs"]),
  ]);
  pyodide = await loadPyodide({
    indexURL: "https://pyodide.invalid/",
    lockFileContents: new TextDecoder().decode(files["pyodide-lock.json"]),
    createPyodideModule,
    env: { PYTHONPATH: "/packages", PYTHONDONTWRITEBYTECODE: "1" },
  });
  install(ours);
  pyodide.runPython("import importlib; importlib.invalidate_caches()");
  caller = pyodide.pyimport("stream_struct.engine.calls").Caller(onDemand);
}

/**
 * What the page may ask for. Each returns the JSON of its reply, or nothing.
 * @type {Record<string, (request: any, send: Send) => unknown>}
 */
const REQUESTS = {
  startPython,
  install: ({ files }) => install(files),
  call: ({ name, json, binary }, send) => caller.call(name, json, binary, send),
};

addEventListener(
  "message",
  ({ ports: [port] }) => {
    /** @type {Send} */
    const send = (kind, json) => port.postMessage([kind, json]);
    port.onmessage = async ({ data: [kind, request] }) => {
      try {
        send("reply", `${(await REQUESTS[kind](request, send)) ?? "{}"}`);
      } catch (error) {
        send("crash", JSON.stringify(`${error}`.trim().split("\n").at(-1)));
      }
    };
  },
  { once: true },
);
