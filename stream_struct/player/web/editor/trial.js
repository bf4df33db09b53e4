/** @file One press of Run: the code runs in the sandbox, and `engine/judging.py` judges its answers. */

/** @import { Engine } from "../engine/client.js" */
/** @import { OnProgress } from "../engine/parts.js" */
/** @import { Answer, Sandbox } from "../engine/sandbox.js" */
/** @import { Channel } from "../data/timeline.js" */
/** @import { PlayerState, Scene, WayPatch } from "../types.js" */
/** @import { Task } from "./tasks.js" */

/**
 * @typedef {object} Finding The first of its kind in one document.
 * @property {"final" | "taken-back" | "late" | "timeout" | "raised"} kind
 * @property {number} job
 * @property {string} document
 * @property {number} at The length of the prefix.
 * @property {string} prefix
 * @property {string} before What was on screen before the prefix.
 * @property {string} after
 * @property {string} message
 * @property {number | null} line
 *
 * @typedef {{text: string, lengths: number[], onScreen: {channel: number} | null, answers: Answer[]}} Job
 *
 * @typedef {object} Verdict
 * @property {boolean} ok For a program, whether it ran to its end.
 * @property {string} summary
 * @property {Answer["error"]} [error] Why the code could not be loaded, or the program failed.
 * @property {string} output
 * @property {string[]} notes
 * @property {{heading: string, count: number, findings: Finding[]}[]} groups One for each kind of
 *   finding, the most serious first. Each begins with the stream on screen, if that has one, and
 *   goes on from the shortest prefix.
 * @property {[channel: number, way: WayPatch][]} ways
 * @property {Job[]} jobs
 */

const JUDGING = "stream_struct.engine.judging";

/**
 * @param {Channel} channel
 * @param {string} name
 */
function describeDocument(channel, name) {
  const start = channel.start ?? 0;
  const ends = channel.deltas.map(({ offset, begin, end }) =>
    channel.lengthAt(offset + end - begin),
  );
  const lengths = [...new Set(ends)].filter(Boolean);
  const times = new Map(
    ends.map((length, n) => /** @type {const} */ ([length, channel.deltas[n].time])).reverse(),
  );
  return {
    channel: channel.number,
    name,
    text: channel.slice(start, start + channel.length),
    lengths,
    positions: lengths.map((length) => channel.positionOf(length)),
    times: lengths.map((length) => times.get(length)),
  };
}

/** @param {PlayerState} state A stream that is still arriving has no documents to offer. */
function documentsOnScreen({ scene, timeline }) {
  const channels = scene.patch === null ? [] : timeline.channels.filter(({ length }) => length);
  return channels.map((channel, index) =>
    describeDocument(
      channel,
      channels.length > 1 ? `this stream's document ${index + 1}` : "this stream",
    ),
  );
}

/**
 * Have the engine load what judging needs, while the visitor is still reading or typing.
 * @param {Engine} engine
 */
export function prepareJudge(engine) {
  engine.call(`${JUDGING}:plan`, { on_screen: [], documents: ["[]"] }).catch(() => {}); // Run retries
}

/**
 * @param {{engine: Engine, sandbox: Sandbox, task: Task, code: string, state: PlayerState}} trial
 * @param {OnProgress} onProgress
 * @param {AbortSignal} signal
 * @returns {Promise<Verdict>}
 */
export async function runTrial({ engine, sandbox, task, code, state }, onProgress, signal) {
  const { language, isProgram, documents = null, promises = null } = task;
  /** @type {{jobs: Job[] | null, seconds?: number}} */
  const { jobs, seconds } = isProgram
    ? { jobs: null }
    : await engine.call(
        `${JUDGING}:plan`,
        { on_screen: documentsOnScreen(state), documents },
        { onProgress },
      );
  signal.throwIfAborted();

  const { answers, output } = await sandbox.run(
    { code, language, jobs, seconds },
    onProgress,
    signal,
  );
  const { error } = answers.shift() ?? {};
  if (error || !jobs) {
    const failure = isProgram ? "The code failed." : "The code could not be loaded.";
    const summary = error ? failure : "The code ran to its end.";
    return { ok: !error, summary, error, output, notes: [], groups: [], ways: [], jobs: [] };
  }

  const last = answers.at(-1);
  const notes = last?.stopped === "timeout" ? [`${last.error?.[0]}.`] : [];
  for (const job of jobs) job.answers = answers.splice(0, job.lengths.length);
  const { lenient, multiple } = state.settings;
  const judged = await engine.call(
    `${JUDGING}:judge`,
    { jobs, promises, reading: { lenient, multiple } },
    { onProgress: () => onProgress({ words: "Checking…", share: null }) },
  );
  signal.throwIfAborted();
  return { ...judged, notes: [...notes, ...judged.notes], output, jobs };
}

/**
 * Return a scene that plays a document on which the parser was judged.
 * @param {Engine} engine
 * @param {Job} job
 * @returns {Promise<Scene>}
 */
export const sceneOf = (engine, job) => engine.call(`${JUDGING}:scene_of`, { job });
