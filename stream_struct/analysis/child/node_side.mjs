// The child process of a JavaScript parser. `__init__.py` gives the protocol.

import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { basename } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";

const [place, attribute] = process.argv.splice(2);
const write = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);
/** The names by which a stack trace may call the parser's file. */
let fileNames = [];
/** `JSON.stringify` refuses a BigInt, so its digits pass through it as a marked string. */
const MARKED_BIGINT = /"\\u0000BigInt (-?\d+)"/g;
const LARGEST_BIGINT = 10n ** 4000n; // Python refuses to read an integer of over 4,300 digits

/**
 * Wait until a reply has left, so that the parent knows which prefix a call hangs on.
 * @param {string} content
 * @param {number} seconds
 */
const reply = (content, seconds = 0) =>
  new Promise((sent) => write(`${seconds} ${content}\n`, sent));

/** @param {unknown} error */
function raised(error) {
  const isError = error instanceof Error;
  const text = isError ? `${error.name}: ${error.message}` : inspect(error);
  const stack = isError ? `${error.stack}` : "";
  const [, after] =
    fileNames.map((name) => stack.split(`${name}:`)).find((parts) => parts[1]) ?? [];
  return `raised ${JSON.stringify([text, Number.parseInt(after, 10) || null, basename(place)])}`;
}

/**
 * Write a frame as JSON. What JSON cannot hold becomes text, where it would become null.
 * @param {unknown} value
 */
function written(value) {
  /** @type {(key: string, member: unknown) => unknown} */
  const asJson = (_, member) => {
    const isBigInt = typeof member === "bigint";
    if (isBigInt && -LARGEST_BIGINT < member && member < LARGEST_BIGINT)
      return `\0BigInt ${member}`;
    const isNotFinite = typeof member === "number" && !Number.isFinite(member);
    if (isNotFinite || isBigInt) return `${member}`;
    return member instanceof Map ? Object.fromEntries(member) : member;
  };
  try {
    return `value ${JSON.stringify(value, asJson)?.replace(MARKED_BIGINT, "$1") ?? null}`;
  } catch {
    return `value ${JSON.stringify(inspect(value))}`;
  }
}

/**
 * Add what Node leaves out when it cannot import the file, and throw the error again.
 * @param {any} error
 */
function explainImportError(error) {
  if (error?.code === "ERR_UNKNOWN_FILE_EXTENSION" && /ts$/.test(place))
    throw new Error(`Node.js ${process.version} cannot run TypeScript. Use 22.18 or later.`);
  if (error instanceof SyntaxError)
    error.stack += `${spawnSync(process.execPath, ["--check", place]).stderr}`; // it has the line
  throw error;
}

async function load() {
  const path = realpathSync(place);
  fileNames = [pathToFileURL(path).href, path];
  const module = await import(fileNames[0]).catch(explainImportError);
  const keys = attribute.split(".");
  // Node cannot tell every export of a CommonJS file by name, but has them all under `default`.
  const exports = keys[0] in module ? module : module.default;
  const owner = keys.slice(0, -1).reduce((object, key) => object?.[key], exports);
  const parse = owner?.[keys.at(-1)];
  if (typeof parse !== "function") throw new TypeError(`it exports no function ${attribute}`);
  return parse.bind(owner);
}

function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** @param {(text: string) => unknown} parse */
async function answerRequests(parse) {
  let text = "";
  let ends = [0]; // where each prefix ends: a length counts code points, and JavaScript does not
  for await (const line of createInterface({ input: process.stdin })) {
    const request = JSON.parse(line);
    if (request.text !== null) {
      [text, ends] = [request.text, [0]];
      for (const character of text) ends.push(ends.at(-1) + character.length);
    }
    const clock = request.timed ? cpuSeconds : () => 0;
    for (const length of request.lengths) {
      const [prefix, start] = [text.slice(0, ends[length]), clock()];
      let [describe, result] = [written, undefined];
      try {
        result = await parse(prefix);
      } catch (error) {
        [describe, result] = [raised, error];
      }
      const seconds = clock() - start;
      await reply(describe(result), seconds);
    }
  }
}

const parse = await load().catch((error) => reply(raised(error)).then(() => process.exit()));
await reply(written(null));
await answerRequests(parse);
process.exit();
