/** @file Sharing a paste, a parser and a moment: as a link, or as a file if a link would be too long. */

import { addressOf, parseQuery } from "../address.js";
import { checkShared, writeFragment } from "../data/fragment.js";
import { saveFile } from "../dom.js";

/** @import { Query } from "../address.js" */
/** @import { Shared } from "../data/fragment.js" */

const FORMAT = "stream_struct shared";
const VERSION = 1;
const BEGINNING = new RegExp(`^\\s*\\{\\s*"format"\\s*:\\s*"${FORMAT}"`);

/**
 * Return the address that opens all this for anyone, or `null` if it would be too long.
 * @param {Query} query
 * @param {Shared} shared
 */
export async function sharedLink(query, shared) {
  const fragment = Object.keys(shared).length ? await writeFragment(shared) : "";
  return fragment === null ? null : addressOf(query, fragment);
}

/**
 * Have the browser save a file that holds what the link would.
 * @param {Query} query
 * @param {Shared} shared
 */
export function downloadSharedFile(query, shared) {
  const held = { format: FORMAT, version: VERSION, query: `${new URLSearchParams(query)}` };
  saveFile("shared-stream.json", JSON.stringify({ ...held, ...shared }));
}

/**
 * Return what a file from `downloadSharedFile` holds, or `null` for any other text.
 * @param {string} text
 * @returns {{query: Query, shared: Shared} | null}
 */
export function readSharedFile(text) {
  if (!BEGINNING.test(text)) return null;
  let held;
  try {
    held = JSON.parse(text.trim());
  } catch {
    throw new Error("This shared file is damaged, or was cut short. Ask for it again.");
  }
  if (held.version !== VERSION)
    throw new Error("This file was shared from a later release of stream_struct than this page.");
  return { query: parseQuery(`${held.query ?? ""}`), shared: checkShared(held) };
}
