/** @file What the editor can be opened on. */

/** @import { Language } from "../engine/sandbox.js" */
/** @import { Verdict } from "./trial.js" */

/**
 * @typedef {object} Task
 * @property {string} id Names the draft, which replaces `starter` once the visitor has typed.
 * @property {string} title
 * @property {string} starter
 * @property {Language} language
 * @property {boolean} [isProgram] The code is run for its output, and is not judged as a parser.
 * @property {boolean} [isExercise] It opens at its first TODO, and its shortest finding leads.
 * @property {string[]} [documents] What it is judged on, in place of the stream and the hard ones.
 * @property {string[]} [promises] What it is held to, if not all three.
 * @property {number} [lesson] The lesson that it belongs to. Leaving that closes the editor.
 * @property {(verdict: Verdict, code: string) => void} [onVerdict] Hears each run that ends.
 */

/** @typedef {{code: string, language?: Language}} LinkedCode */

/** Each tries a few endings, so it shows 4 on the way to 42: the first run has something to find. */
const STARTERS = {
  python: `import json

def parse(text):
    """Return what to show so far. None keeps the last frame."""
    for ending in ["", "}", '"}', "]}", '"]}', "]", '"]']:
        try:
            return json.loads(text + ending)
        except ValueError:
            pass
    return None
`,
  javascript: `// Return what to show so far. null keeps the last frame.
function parse(text) {
  for (const ending of ["", "}", '"}', "]}", '"]}', "]", '"]']) {
    try {
      return JSON.parse(text + ending);
    } catch {}
  }
  return null;
}
`,
};

/**
 * The visitor's own parser. There is one in each language.
 * @param {Language} language
 * @returns {Task}
 */
export function ownTask(language) {
  return { id: `own ${language}`, title: "Your parser", starter: STARTERS[language], language };
}

/**
 * A parser that came in a link. It has a draft of its own, so it never replaces the visitor's.
 * @param {LinkedCode} shared
 * @param {Task | null} replaced If that is an exercise's task, the parser is judged as it would be.
 * @returns {Task}
 */
export function linkedTask({ code, language = "python" }, replaced) {
  const id = `link ${language} ${fingerprint(code)}`;
  const { documents, promises, lesson } = replaced?.promises ? replaced : {};
  return { id, title: "Parser from a link", starter: code, language, documents, promises, lesson };
}

/**
 * @param {{number: number, code: string}} lesson
 * @returns {Task}
 */
export function lessonTask({ number, code }) {
  return {
    id: `lesson ${fingerprint(code)}`,
    title: "The lesson's code",
    starter: code,
    language: "python",
    isProgram: true,
    lesson: number,
  };
}

/**
 * Return a short name for a text. It is no secure hash: `crypto.subtle` needs HTTPS.
 * @param {string} text
 */
export function fingerprint(text) {
  let hash = 0;
  for (let at = 0; at < text.length; at += 1)
    hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
  return `${text.length}-${(hash >>> 0).toString(36)}`;
}
