/** @file What the viewer chooses, what a view may ask of the player, and what the player may ask of its page. */

/** @import { Query, Screen } from "./address.js" */
/** @import { Editor } from "./editor/editor.js" */
/** @import { Engine } from "./engine/client.js" */
/** @import { Policy, Scene, Unit, WayPatch } from "./types.js" */

/**
 * @typedef {object} Settings An address holds those that the viewer has changed.
 * @property {Policy} policy
 * @property {number | null} channel `null` follows the stream from one document to the next.
 * @property {"form" | "compare"} view
 * @property {string[] | null} columns The ways in Side by side, or `null` for the usual ones.
 * @property {"buffer" | "repair" | "why" | "wire"} panel
 * @property {number} speed
 * @property {"even" | "recorded"} pace
 * @property {Unit} step
 * @property {Unit} counting
 * @property {boolean} present
 * @property {boolean} embed
 * @property {boolean} loop
 * @property {boolean} lenient This and the next two say how Python measured the stream.
 * @property {boolean} multiple
 * @property {string[] | null} compare
 */

/**
 * @typedef {object} Host The page around the player. What it cannot do is not offered.
 * @property {Promise<unknown>} plotly Settles once Plotly has run, or with why it cannot.
 * @property {(screen: Screen) => void} [onDraw] Is told what the player shows, at each frame.
 * @property {(number: number) => void} [lesson] Shows another lesson.
 * @property {(request: Query) => void} [dialog] Opens `request.dialog`.
 * @property {(link: Query) => void} [read] Reads the stream again, as a link says.
 * @property {(link: Query) => Promise<string | null>} [linkTo] Returns the address for Copy link,
 *   or `null` if the host has told the viewer why there is none.
 * @property {Engine} [engine] Runs Python in the browser. Without it there is no editor.
 */

/**
 * @typedef {object} Controls
 * @property {Host} host
 * @property {(settings: Partial<Settings>) => void} choose
 * @property {(position: number) => void} seek
 * @property {(direction: number, unit?: Unit) => void} step
 * @property {() => void} toggle
 * @property {() => void} restart
 * @property {(direction: number) => void} turn Goes so many lessons on, or back. On a projector,
 *   going on reveals the answer to an open question first.
 * @property {() => Query} link Describes this moment as a link's parameters.
 * @property {Editor | null} editor
 * @property {(ways: [channel: number, way: WayPatch][]) => void} showYours Draws the editor's way
 *   on the stream, in place of the last. With none, the stream is as it came.
 * @property {(scene: Scene | null) => void} preview Plays a scene of the editor's in front of the
 *   stream, and keeps it out of the address. `null` goes back to the stream.
 * @property {() => boolean} isPreviewing
 * @property {() => void} scrollToForms On a small screen they are below the editor.
 * @property {(position: number) => void} stepTo Steps slowly through the characters before a
 *   position, and pauses there.
 * @property {(start: number, end: number) => void} stepThrough Goes from one position to a later
 *   one within a few seconds, and pauses there.
 */

/** @type {Settings} */
export const DEFAULTS = {
  policy: "eager",
  channel: null,
  view: "form",
  columns: null,
  panel: "buffer",
  speed: 1,
  pace: "even",
  step: "character",
  counting: "delta",
  present: false,
  embed: false,
  loop: false,
  lenient: false,
  multiple: false,
  compare: null,
};
