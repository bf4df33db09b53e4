/**
 * @file Runs a visitor's code under limits, in a sandboxed worker that is used once.
 *
 * Nothing that comes back is trusted: it is counted, and reduced to text and whole numbers.
 */

import { Connection, inASandbox } from "./connection.js";
import { callPython, startPython } from "./python.js";

/** @import { OnProgress, Parts } from "./parts.js" */

/**
 * @typedef {"python" | "javascript"} Language
 *
 * @typedef {object} Answer What loading the code came to, or calling it on one prefix.
 * @property {string} [frame] What `parse` returned, as JSON.
 * @property {[text: string, line: number | null]} [error]
 * @property {"timeout" | "crash"} [stopped] Set if no answer can follow this one.
 *
 * @typedef {object} Request
 * @property {string} code
 * @property {Language} language
 * @property {{text: string, lengths: number[]}[] | null} jobs `null` runs the code as a program.
 * @property {number} [seconds] How long one call of `parse` may take.
 */

const SECONDS_TO_LOAD = 20;
const SECONDS_IN_ALL = 60;
const MOST_OUTPUT = 10_000;
const MOST_MEMORY = 512 * 2 ** 20;
const MOST_ANSWERED = 50_000_000;
const LONGEST_ERROR = 1000;
const OUTPUT_IS_CUT = `\n… The output is cut here, at ${MOST_OUTPUT.toLocaleString("en-US")} characters.`;

/** Ends a run that has passed a limit. */
class LimitPassed extends Error {
  /**
   * @param {"timeout" | "crash"} stopped
   * @param {string} message
   */
  constructor(stopped, message) {
    super(message);
    this.stopped = stopped;
  }
}

/**
 * @param {any} sent
 * @returns {Answer}
 */
function toAnswer(sent) {
  if (!sent?.error) return { frame: `${sent?.frame ?? null}` };
  const [text, line] = [`${sent.error[0]}`.slice(0, LONGEST_ERROR), sent.error[1]];
  const error = /** @type {Answer["error"]} */ ([text, Number.isInteger(line) ? line : null]);
  return sent.stopped ? { error, stopped: "crash" } : { error };
}

/**
 * Gather a run's answers and output, and close the connection if it passes a limit.
 * @param {Connection} connection
 * @param {number} seconds
 * @param {(count: number) => void} onAnswer
 */
function watch(connection, seconds, onAnswer) {
  /** @type {Answer[]} */
  const answers = [];
  let [output, size, callTimer, runTimer] = ["", 0, 0, 0];

  /** @type {(limit: number, message: string) => number} */
  const stopAfter = (limit, message) =>
    setTimeout(() => connection.close(new LimitPassed("timeout", message)), limit * 1000);
  /** @param {number} limit */
  function allow(limit) {
    clearTimeout(callTimer);
    const causes = "It may be in an endless loop, or may have run out of memory";
    callTimer = stopAfter(limit, `The code was stopped after ${limit} seconds. ${causes}`);
  }
  const pause = () => [callTimer, runTimer].forEach(clearTimeout);

  return {
    answers,
    pause,
    output: () => output.slice(0, MOST_OUTPUT) + (output.length > MOST_OUTPUT ? OUTPUT_IS_CUT : ""),

    /** @type {import("./connection.js").Listener} */
    listen(kind, value) {
      if (kind === "pause") pause();
      if (kind === "begin") {
        pause();
        [answers.length, output, size] = [0, "", 0];
        allow(SECONDS_TO_LOAD);
        runTimer = stopAfter(SECONDS_IN_ALL, `The run was stopped after ${SECONDS_IN_ALL} seconds`);
      }
      if (kind === "output" && output.length <= MOST_OUTPUT) output += value;
      if (kind !== "event") return;
      const answer = toAnswer(value);
      size += answer.frame?.length ?? LONGEST_ERROR;
      if (size > MOST_ANSWERED)
        return connection.close(new LimitPassed("crash", "The code returned too much data"));
      onAnswer(answers.push(answer));
      allow(seconds);
    },
  };
}

/** @param {Parts} parts */
export function createSandbox(parts) {
  /** @type {Promise<Connection> | null} A Python that has run nothing, started ahead of its use. */
  let spare = null;
  /** @type {OnProgress} Whoever waits for it now. */
  let onStartProgress = () => {};

  function prepare() {
    if (spare) return spare;
    const starting = startPython(parts, inASandbox, (progress) => onStartProgress(progress));
    starting.catch(() => {
      if (spare === starting) spare = null;
    });
    spare = starting;
    return starting;
  }

  /** Free the memory of the Python that is waiting, if there is one. */
  function release() {
    spare?.then((connection) => connection.close()).catch(() => {});
    spare = null;
  }

  /**
   * @param {Language} language
   * @param {OnProgress} onProgress
   */
  async function takeWorker(language, onProgress) {
    if (language === "javascript") {
      // JavaScript that runs out of memory ends the sandbox's process, with all of its workers.
      release();
      return new Connection((await parts.manifest()).worker, inASandbox);
    }
    onProgress({ words: "Starting Python…", share: null });
    onStartProgress = onProgress;
    const taken = prepare();
    spare = null;
    return taken.finally(() => {
      onStartProgress = () => {};
    });
  }

  return {
    /** Start the Python for the next run. */
    prepare: () => void prepare(),

    release,

    /**
     * Return what the code printed and its answers: first that of loading it, then one for each
     * prefix until it ends or is stopped. This fails only if it is aborted or the engine is absent.
     * @param {Request} request
     * @param {OnProgress} onProgress
     * @param {AbortSignal} signal
     */
    async run({ code, language, jobs, seconds = SECONDS_TO_LOAD }, onProgress, signal) {
      const connection = await takeWorker(language, onProgress);
      const expected = 1 + (jobs ?? []).reduce((sum, { lengths }) => sum + lengths.length, 0);
      const { answers, output, listen, pause } = watch(connection, seconds, (count) =>
        onProgress({ words: "Running…", share: count / expected }),
      );
      const abort = () => connection.close(signal.reason);
      signal.addEventListener("abort", abort);
      try {
        signal.throwIfAborted();
        onProgress({ words: "Running…", share: null });
        listen("begin", null);
        await connection.request("limit", { mostOutput: MOST_OUTPUT, mostMemory: MOST_MEMORY });
        const call = { name: "stream_struct.engine.running:run", keywords: { code, jobs } };
        if (language === "python") await callPython(parts, connection, call, onProgress, listen);
        else await connection.request("runJavaScript", call.keywords, listen);
        if (answers.length < expected && !answers.at(-1)?.stopped)
          answers.push({ error: ["The code ended the run early", null], stopped: "crash" });
      } catch (error) {
        // With the connection still open, it is a package that could not be fetched.
        if (signal.aborted || !connection.isClosed) throw error;
        const { message, stopped = "crash" } = /** @type {LimitPassed} */ (error);
        answers.splice(expected - 1, Infinity, {
          error: [message.slice(0, LONGEST_ERROR), null],
          stopped,
        });
      } finally {
        signal.removeEventListener("abort", abort);
        pause();
        connection.close();
      }
      return { answers, output: output() };
    },
  };
}

/** @typedef {ReturnType<typeof createSandbox>} Sandbox */
