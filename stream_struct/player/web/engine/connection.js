/** @file One worker, on the page or in a sandbox, and the requests that are sent to it. */

import { EngineError } from "./parts.js";

/**
 * A visitor's code is held in by two things, and neither needs a header from the server. The
 * frame has an opaque origin, so the page and its storage are out of reach. The frame's policy,
 * which its worker inherits, allows no request at all. The code never runs in the frame itself,
 * where it could navigate or use WebRTC.
 */
const SANDBOX = `<!doctype html>
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob: data:">
<script>
onmessage = ({ data, ports, source }) => {
  if (source !== parent) return;
  onmessage = null;
  self.worker = new Worker(data, { type: "module" });
  worker.postMessage(null, ports);
};
</script>`;

/** @typedef {(url: string, port: MessagePort) => () => void} Place Starts a worker; returns how to stop it. */

/** @type {Place} */
export const onThePage = (url, port) => {
  const worker = new Worker(url, { type: "module" });
  worker.postMessage(null, [port]);
  return () => worker.terminate();
};

/** @type {Place} */
export const inASandbox = (url, port) => {
  const frame = Object.assign(document.createElement("iframe"), { hidden: true });
  frame.sandbox.add("allow-scripts");
  frame.srcdoc = SANDBOX;
  frame.addEventListener("load", () => frame.contentWindow?.postMessage(url, "*", [port]), {
    once: true,
  });
  document.body.append(frame);
  return () => frame.remove();
};

/** @typedef {(kind: string, value: any) => void} Listener Hears what a request sends before its reply. */

/** Takes one request at a time. Once it is closed, every request fails. */
export class Connection {
  /** @type {(reason: unknown) => void} */
  #reject = () => {};
  /** @type {unknown} */
  #closedFor = null;
  #port;
  #stop;

  /**
   * @param {string} source The text of `worker.js`.
   * @param {Place} place
   */
  constructor(source, place) {
    const { port1, port2 } = new MessageChannel();
    const named = `${source}\n//# sourceURL=worker.js`;
    this.#port = port1;
    this.#stop = place(`data:text/javascript,${encodeURIComponent(named)}`, port2);
  }

  get isClosed() {
    return this.#closedFor !== null;
  }

  /**
   * @param {string} kind One of the `REQUESTS` of `worker.js`.
   * @param {object} request
   * @param {Listener} [listener]
   * @returns {Promise<any>}
   */
  request(kind, request, listener) {
    return new Promise((resolve, reject) => {
      if (this.isClosed) return reject(this.#closedFor);
      this.#reject = reject;
      this.#port.onmessage = ({ data: [sent, json] }) => {
        const value = JSON.parse(json);
        if (sent === "reply") resolve(value);
        else if (sent === "crash")
          this.close(new EngineError(`The engine stopped: ${value}`, true));
        else listener?.(sent, value);
      };
      this.#port.postMessage([kind, request]);
    });
  }

  /** @param {unknown} reason What the request in progress, if any, is rejected with. */
  close(reason = new EngineError("The engine was stopped.", true)) {
    this.#closedFor ??= reason;
    this.#port.onmessage = null;
    this.#port.close();
    this.#stop();
    this.#reject(reason);
  }
}
