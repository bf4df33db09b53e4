/** @file What the editor keeps in the browser: each task's code, and whether it was open. */

/** @import { Language } from "../engine/sandbox.js" */

// A later release that stores something else must use another version, and convert what it finds.
const PREFIX = "stream_struct editor v1";

/** @type {Map<string, string>} The drafts of this visit that the browser would not store. */
const unsaved = new Map();

/** @param {string} id */
export function readDraft(id) {
  return unsaved.get(id) ?? read("localStorage", `draft ${id}`);
}

/**
 * Return whether the draft will survive a reload.
 * @param {string} id
 * @param {string | null} code `null` forgets it.
 */
export function writeDraft(id, code) {
  const isSaved = write("localStorage", `draft ${id}`, code);
  if (isSaved || code === null) unsaved.delete(id);
  else unsaved.set(id, code);
  return isSaved;
}

/** @returns {Language} The language in which the visitor last wrote their own parser. */
export const readLanguage = () =>
  read("localStorage", "language") === "javascript" ? "javascript" : "python";

/** @param {Language} language */
export const writeLanguage = (language) => write("localStorage", "language", language);

/** Whether the visitor's own parser was open in this tab, before a reload. */
export const wasOpen = () => read("sessionStorage", "open") !== null;

/** @param {boolean} isOpen */
export const rememberOpen = (isOpen) => write("sessionStorage", "open", isOpen ? "1" : null);

/**
 * @param {"localStorage" | "sessionStorage"} storage Even naming it throws where it is blocked.
 * @param {string} key
 */
function read(storage, key) {
  try {
    return window[storage].getItem(`${PREFIX} ${key}`);
  } catch {
    return null;
  }
}

/**
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} key
 * @param {string | null} value
 */
function write(storage, key, value) {
  try {
    if (value === null) window[storage].removeItem(`${PREFIX} ${key}`);
    else window[storage].setItem(`${PREFIX} ${key}`, value);
    return true;
  } catch {
    return false;
  }
}
