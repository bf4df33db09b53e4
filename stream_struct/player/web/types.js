/** @file The shapes of what Python sends (see `payload.py`), and of what the views are given. */

/** @import { Packed } from "./data/columns.js" */

/** @typedef {"eager" | "growing" | "stable"} Policy */
/** @typedef {"delta" | "character"} Unit */
/** @typedef {"object" | "array" | "string" | "number" | "boolean" | "null"} NodeType */
/** @typedef {[length: number, fields: number]} Step */
/** @typedef {[length: number, node: number, kept: number]} Checkpoint -1 keeps it all. */
/** @typedef {[first: number, last: number, error: string | null]} Verdict Of channel offsets. */
/** @typedef {[chunk: number, text: string, picks: (string | null)[]]} WireEvent */

/**
 * @typedef {object} TracePatch Its tables come as columns. The root's parent is -1.
 * @property {{parents: Packed, keys: (string | number)[], types: NodeType[], begins: Packed}} nodes
 * @property {{nodes: Packed, lengths: Packed, kinds: ("set" | "append" | "spell")[],
 *   texts: (string | null)[], kept: Packed}} edits
 * @property {Packed} touched The nodes of which the next three tell.
 * @property {Packed} ends 0 for a value that has none.
 * @property {Record<number, string>} problems
 * @property {Record<number, number[]>} doubts
 */

/**
 * @typedef {object} Shape
 * @property {string | null} title
 * @property {string | null} description
 * @property {NodeType | null} type
 * @property {string[]} options
 * @property {[key: string, shape: number][]} properties
 * @property {number | null} items
 */

/**
 * @typedef {object} Score
 * @property {number | null} firstLength
 * @property {number | null} firstPosition
 * @property {number | null} firstTime
 * @property {number} wrong
 * @property {number} takenBack
 * @property {[path: string, position: number, length: number, before: string,
 *   after: string | null, avoidedBy: string][]} flickers
 */

/**
 * @typedef {object} WayPatch
 * @property {string} name
 * @property {TracePatch | null} trace `null` if it draws on the document's own.
 * @property {Packed} shown
 * @property {Packed[]} steps These three are the columns of `Step`s.
 * @property {Packed[]} notches
 * @property {Packed[]} replaced
 * @property {Packed} reasons
 * @property {number} accepted How many prefixes gave a value.
 * @property {number | null} tried How many prefixes it was given, if not all.
 * @property {boolean} sampled Whether prefixes were left out to save time.
 * @property {string} warning Why its scores may mislead, as when it raised on every prefix.
 * @property {string} release The version of someone else's parser.
 * @property {Record<Unit, Score> | null} scores
 */

/**
 * @typedef {object} Repair
 * @property {string} kind
 * @property {string} habit The kind in words.
 * @property {number} offset
 * @property {string} path
 * @property {number | null} node
 */

/**
 * @typedef {object} ChannelPatch
 * @property {"text" | "tool" | "reasoning"} kind
 * @property {string | null} name
 * @property {number} choice
 * @property {"withdrawn" | "hosted" | null} aside Why it is no part of the answer.
 * @property {boolean} hasDocument
 * @property {string} text
 * @property {{offsets: Packed, positions: Packed, times: number[], events: Packed}} deltas
 *   Where each ends, when it came, and its event, or -1.
 * @property {number | null} start The offset where the document starts.
 * @property {number} length
 * @property {TracePatch} trace
 * @property {Packed[]} checkpoints The columns of `Checkpoint`s.
 * @property {WayPatch[]} ways
 * @property {Verdict[]} verdicts
 * @property {number | null} parsesAt The length at which `json.loads` takes the document alone.
 * @property {number | null} laxAt The length at which a string has a raw control character.
 * @property {{offset: number, message: string} | null} fault
 * @property {Repair[]} repairs All of them, once the stream has ended.
 */

/**
 * @typedef {object} Constants
 * @property {Shape[]} shapes
 * @property {[rule: string, sentence: string][]} reasons
 * @property {string[]} extractors
 */

/**
 * @typedef {object} Status
 * @property {string | null} dialect
 * @property {boolean} wireIsWhole
 * @property {string[]} schemaNotes What could not be used of the schema.
 * @property {string[]} notes What the reader passed over, once the stream has ended.
 * @property {number} repairs How many lenient reading made, in all channels.
 * @property {{label: string, options: ("lenient" | "multiple")[]} | null} fullerReading
 *   The options that together would read more of the stream, and the label of their button.
 * @property {string | null} caveat Why a complete stream is still no success.
 * @property {"complete" | "truncated" | "refused" | "error" | null} ending
 * @property {string | null} message
 */

/**
 * All that is new since the last patch. A recording is one patch, and the first has the constants.
 * @typedef {Status & {constants: Constants | null, channels: ChannelPatch[], chunks: string[],
 *   events: WireEvent[]}} Patch
 */

/** @typedef {import("./settings.js").Settings} Settings */

/**
 * @typedef {import("./lesson/markup.js").Markup[]} Markup
 *
 * @typedef {object} Question
 * @property {Markup} ask
 * @property {string[]} choices
 * @property {string} answer
 * @property {Markup} explain
 * @property {number} at The position at which it is asked.
 * @property {number | null} answer_at The position to which the stream plays once it is answered.
 *
 * @typedef {object} Exercise
 * @property {string} starter
 * @property {string[]} documents With none, it is checked on the bundled hard ones.
 * @property {string[]} promises
 * @property {Markup[]} hints
 * @property {string} solution
 *
 * @typedef {object} Lesson
 * @property {string} tour The tour's title.
 * @property {number} number
 * @property {number} count
 * @property {Record<string, string>} questions For each of the tour's lessons that has one, by its
 *   number: the key under which the learner's work is saved.
 * @property {Record<string, string>} exercises Likewise.
 * @property {string} title
 * @property {Markup} text
 * @property {string} code
 * @property {boolean} hasStream
 * @property {Question | null} question
 * @property {Exercise | null} exercise
 */

/**
 * @typedef {object} Scene What the page asks the player to show.
 * @property {string} id Names the stream: the position is kept while it stays the same.
 * @property {string | null} patch The whole timeline as JSON, or `null` while the stream is live.
 * @property {{title: string, origin: string, source: string, timed: boolean, plain: boolean,
 *   note: string | null, watch?: string | null}} about
 * @property {Record<string, string> | null} link The query that opens this stream, if any can.
 * @property {{id: string, at: number | null, settings: Partial<Settings>, playing?: boolean}} initial
 * @property {{at: number | null, settings: Partial<Settings>}} [own] How it starts when its
 *   address says nothing more.
 * @property {Lesson | null} lesson
 * @property {Record<"light" | "dark", Theme>} themes
 * @property {string} samplingNote What to say of a document on which `json.loads` was sampled.
 * @property {string[]} [comparable] The other parsers that the page can measure on request.
 */

/**
 * @typedef {object} Theme
 * @property {Record<string, string>} colours
 * @property {Record<string, {color: string, dash: string}>} strokes Of our own ways.
 * @property {{color: string, dash: string}[]} otherStrokes Other parsers take them in turn.
 * @property {any} layout Plotly's.
 * @property {object} config Plotly's.
 */

/**
 * @typedef {object} Spot One position of a stream.
 * @property {import("./data/timeline.js").Timeline} timeline
 * @property {import("./data/timeline.js").Channel} channel
 * @property {number} position Characters of all deltas so far.
 * @property {number} offset Characters of this channel so far.
 * @property {number} length Characters of its document so far.
 * @property {boolean} ended Whether the stream is over and the cursor is at its end.
 */

/**
 * A spot with how it was reached. `seeks` counts the viewer's moves of the cursor. `limit` is the
 * position of a lesson's open question: a view must then show nothing that the rest would tell.
 * @typedef {Spot & {seeks: number, playing: boolean, limit?: number | null}} Cursor
 */

/** @typedef {Cursor & {scene: Scene, settings: Settings, theme: Theme, limit: number | null}} PlayerState */

/** @typedef {import("./settings.js").Controls} Controls */

/** @typedef {{element: HTMLElement, draw: (state: PlayerState) => void}} View */

export {};
