/** @file The shapes of what Python sends (see `payload.py`), and of what the views are given. */

/** @typedef {"eager" | "growing" | "stable"} Policy */
/** @typedef {Policy | "json.loads"} Way A policy, or waiting for `json.loads`. */
/** @typedef {"delta" | "character"} Unit */
/** @typedef {"object" | "array" | "string" | "number" | "boolean" | "null"} NodeType */
/** @typedef {[length: number, fields: number]} Step */
/** @typedef {[length: number, text: string | null]} Draft */
/** @typedef {[length: number, error: string | null, fields: number]} Verdict */
/** @typedef {[chunk: number, text: string, picks: (string | null)[]]} WireEvent */

/**
 * @typedef {[id: number, parent: number | null, key: string, type: NodeType, begin: number,
 *   end: number | null, shown: (number | null)[], text: string | null, drafts: Draft[],
 *   replaces: number | null, problem: string | null]} NodeRow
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
 * @property {number | null} firstPosition
 * @property {number | null} firstTime
 * @property {number} wrong
 * @property {number} takenBack
 * @property {[path: string, position: number, before: string, after: string | null,
 *   avoidedBy: string][]} flickers
 */

/**
 * @typedef {object} ChannelPatch
 * @property {"text" | "tool" | "reasoning"} kind
 * @property {string | null} name
 * @property {number} choice
 * @property {number | null} start
 * @property {number} length
 * @property {NodeRow[]} nodes
 * @property {[node: number, at: number, text: string][]} runs
 * @property {Record<Policy, Step[]>} steps
 * @property {Verdict[]} verdicts
 * @property {Record<Way, number>} accepted
 * @property {{offset: number, message: string} | null} fault
 * @property {Record<Unit, Record<Way, Score>> | null} scores
 */

/**
 * @typedef {object} Patch All that is new since the last patch. A recording is one patch.
 * @property {string | null} dialect
 * @property {[channel: number, text: string, time: number, event: number | null][]} deltas
 * @property {ChannelPatch[]} channels
 * @property {string[]} chunks
 * @property {WireEvent[]} events
 * @property {boolean} wireIsWhole
 * @property {string[]} extractors
 * @property {Shape[] | null} shapes
 * @property {string[]} notes
 * @property {"complete" | "truncated" | "refused" | "error" | null} ending
 * @property {string | null} message
 */

/** @typedef {import("./settings.js").Settings} Settings */

/**
 * @typedef {object} Lesson
 * @property {number} number
 * @property {number} count
 * @property {string} title
 * @property {string} text
 * @property {string} code
 */

/**
 * @typedef {object} Scene What the page asks the player to show.
 * @property {string} id Names the stream: the position is kept while it stays the same.
 * @property {string | null} patch The whole timeline as JSON, or `null` while the stream is live.
 * @property {{title: string, origin: string, source: string, timed: boolean,
 *   note: string | null, watch?: string | null}} about
 * @property {Record<string, string> | null} link The query that opens this stream, if any can.
 * @property {{id: string, at: number | null, settings: Partial<Settings>}} cue
 * @property {Lesson | null} lesson
 * @property {Record<"light" | "dark", Theme>} themes
 * @property {{everyPrefixUpTo: number, note: string}} sampling
 */

/**
 * @typedef {object} Theme
 * @property {Record<string, string>} colours
 * @property {Record<Policy, {data: any[], layout: any, config: any}>} charts
 */

/**
 * @typedef {object} Moment One position of the stream, as the views need it.
 * @property {Scene} scene
 * @property {Settings} settings
 * @property {import("./timeline.js").Timeline} timeline
 * @property {import("./timeline.js").Channel} channel
 * @property {number} position Characters of all deltas so far.
 * @property {number} offset Characters of this channel so far.
 * @property {number} length Characters of its document so far.
 * @property {number} seeks How often the viewer has moved the cursor, as opposed to its playing on.
 * @property {boolean} playing
 * @property {boolean} ended Whether the stream is over and the cursor is at its end.
 * @property {Theme} theme
 */

/** @typedef {import("./settings.js").Controls} Controls */

/** @typedef {{element: HTMLElement, draw: (moment: Moment) => void}} View */

export {};
