/** @file Several forms on one cursor, each with its way's score and the list of its flickers. */

import { strokeOf } from "../chart/lines.js";
import {
  button,
  changeDetector,
  el,
  formatCount,
  segments,
  select,
  setAttribute,
  setChildren,
} from "../dom.js";
import { createForm } from "../form/form.js";
import { YOURS } from "./yours.js";

/** @import { Controls, PlayerState, Score, View } from "../types.js" */
/** @import { Way } from "../data/way.js" */

const USUAL = ["json.loads", "eager", "growing", "stable"];
/** The order in which the usual ways give up their column to someone else's parser. */
const SPARE = ["stable", "json.loads", "eager"];

/** @param {string[]} names */
const withoutYours = (names) => names.filter((name) => name !== YOURS);

/**
 * Return the ways that fill the columns: those chosen, or else ours beside any others.
 * @param {string[] | null} chosen
 * @param {string[]} measured
 * @returns {string[]}
 */
export function columnsOf(chosen, measured) {
  // The editor's way always has the last column, since no link can name it.
  if (measured.includes(YOURS))
    return [...columnsOf(chosen, withoutYours(measured)).slice(0, USUAL.length - 1), YOURS];
  const known = [...new Set(chosen)].filter((name) => [...USUAL, ...measured].includes(name));
  if (known.length) return known.slice(0, USUAL.length);
  const others = measured.filter((name) => !USUAL.includes(name)).slice(0, SPARE.length);
  return [...USUAL.filter((name) => !SPARE.slice(0, others.length).includes(name)), ...others];
}

/** @param {PlayerState} state Plain text has no deltas of its own, so it is scored per character. */
const unitOf = ({ scene, settings }) => (scene.about.plain ? "character" : settings.counting);

/**
 * Name a moment as the chart does, and as the counter does too if they differ.
 * @param {number} length
 * @param {number} position
 */
function when(length, position) {
  const counted =
    length === position ? "" : ` in the document, ${formatCount(position)} in the stream`;
  return `at ${formatCount(length)}${counted}`;
}

/**
 * @param {string} value
 * @param {string} label
 * @param {boolean} bad
 */
function figure(value, label, bad) {
  return [el("b", bad ? "unsafe" : "", value), el("span", "", label)];
}

/**
 * @param {Way} way
 * @param {Score} score
 * @param {Controls} controls
 */
function flickerList(way, { flickers, takenBack }, controls) {
  const rows = flickers.map(([path, position, length, before, after, avoidedBy]) => {
    const row = button("", () => controls.seek(position));
    row.append(
      el("code", "", `${path || "value"} ${when(length, position)}`),
      el("span", "", el("s", "unsafe", before), ` → ${after ?? "nothing"}`),
      el("span", "footnote", `${avoidedBy} avoids it`),
    );
    return row;
  });
  const more = takenBack - flickers.length;
  const option = way.isPolicy ? "--policy" : "--compare";
  const rest = `${formatCount(more)} more; stream-struct inspect ${option} lists them all.`;
  return [
    ...rows,
    el("p", "footnote", more ? rest : rows.length ? "" : "Nothing shown was taken back."),
  ];
}

/**
 * @param {Score} score
 */
function figures(score) {
  const { firstLength, firstPosition, wrong, takenBack } = score;
  const [state, label] = figure(
    firstLength === null ? "never" : `at ${formatCount(firstLength)}`,
    "first field",
    false,
  );
  state.title = firstLength === null ? "" : when(firstLength, firstPosition ?? firstLength);
  return [
    state,
    label,
    ...figure(formatCount(wrong), "wrong", wrong > 0),
    ...figure(formatCount(takenBack), "taken back", takenBack > 0),
  ];
}

/**
 * @param {number} index
 * @param {(name: string) => void} onChoose
 * @param {Controls} controls
 */
function createColumn(index, onChoose, controls) {
  const form = createForm("column");
  const list = el("div", "flickers");
  list.hidden = true;
  const opener = button("Flickers", () => {
    list.hidden = !list.hidden;
    opener.ariaExpanded = `${!list.hidden}`;
  });
  opener.ariaExpanded = "false";
  const picker = select(`Way in column ${index + 1}`, [], onChoose);
  picker.classList.add("ss-card-title", "ss-way");
  const scoreboard = el("div", "score");
  const coverage = el("p", "footnote coverage");
  const head = el("div", "card-head", picker, opener);
  const element = el("section", "card column", head, form.element, list, coverage, scoreboard);
  const [optionsChanged, scoreChanged] = [changeDetector(), changeDetector()];

  /**
   * @param {PlayerState} state
   * @param {string} name
   * @param {string[]} available
   */
  function draw(state, name, available) {
    const { channel, timeline } = state;
    const way = channel.way(name);
    if (optionsChanged(name, available.join())) {
      picker.replaceChildren(...available.map((one) => new Option(one, one, false, one === name)));
      picker.title = `${name} ${way.summary.release}`.trim();
      element.ariaLabel = name;
      opener.ariaLabel = `Flickers under ${name}`;
      setAttribute(element, "data-way", name);
    }
    element.style.setProperty("--ss-accent", strokeOf(name, state).color);
    form.draw(state, name);
    const isAsking = state.limit !== null;
    const score = isAsking ? undefined : way.summary.scores?.[unitOf(state)];
    if (!scoreChanged(score, timeline.status.ending, channel, isAsking)) return;
    opener.disabled = !score;
    const { tried, sampled } = way.summary;
    const share = `${formatCount(tried ?? 0)} of ${formatCount(channel.length)} prefixes`;
    if (isAsking) list.hidden = true;
    opener.ariaExpanded = `${!list.hidden}`;
    coverage.textContent =
      tried === null || isAsking ? "" : `${sampled ? "Sampled:" : "Run on"} ${share}`;
    list.replaceChildren(...(score ? flickerList(way, score, controls) : []));
    const lack = channel.length ? "It has no frames of this document." : "No document to score.";
    const excuse = timeline.status.ending ? lack : "Scored when the stream ends.";
    const blank = el("span", "", isAsking ? "Scored once the question is answered." : excuse);
    scoreboard.replaceChildren(...(score ? figures(score) : [blank]));
  }
  return { element, draw };
}

/**
 * @param {Controls} controls
 * @returns {View & {counting: HTMLElement}}
 */
export function createCompare(controls) {
  let [names, measured] = [USUAL, USUAL];
  const columns = USUAL.map((_, index) =>
    createColumn(index, (name) => choose(index, name), controls),
  );
  const element = el("div", "view compare");
  const counting = segments(
    "Count scores",
    { delta: "per delta", character: "per character" },
    (unit) => controls.choose({ counting: unit }),
  );
  counting.buttons[0].title = "At the stream's own delta boundaries, as a real UI would see them";

  /**
   * Put a way in a column. One that has a column already changes places.
   * @param {number} index
   * @param {string} name
   */
  function choose(index, name) {
    const swapped = names.map((one) => (one === name ? names[index] : one)).with(index, name);
    const chosen = withoutYours(swapped);
    if (measured.includes(name)) return controls.choose({ columns: chosen });
    const compare = [...withoutYours(measured).filter((one) => !USUAL.includes(one)), name].join();
    controls.host.read?.({ ...controls.link(), compare, columns: chosen.join() });
  }

  return {
    element,
    counting: el("div", "cluster counting", "Whole-stream scores, counted", counting.element),
    draw(state) {
      const { scene, settings, timeline } = state;
      const ways = timeline.channels.flatMap((channel) => [...channel.ways.keys()]);
      measured = [...new Set([...USUAL, ...ways])];
      names = columnsOf(settings.columns, measured);
      const canMeasure = controls.host.read && scene.patch !== null && timeline.answers.length;
      const available = [...new Set([...measured, ...((canMeasure && scene.comparable) || [])])];
      counting.show(unitOf(state));
      counting.buttons[0].hidden = scene.about.plain;
      element.style.setProperty("--ss-columns", `${names.length}`);
      setChildren(
        element,
        names.map((_, index) => columns[index].element),
      );
      for (const [index, name] of names.entries())
        columns[index].draw(state, name, name === YOURS ? [YOURS] : withoutYours(available));
    },
  };
}
