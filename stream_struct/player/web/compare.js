/** @file Four forms on one cursor, each with its score and the list of its flickers. */

import { button, changeDetector, el, formatCount, segments, setAttribute } from "./dom.js";
import { createForm } from "./form.js";
import { POLICIES } from "./trace.js";

/** @import { Controls, Moment, Score, View, Way } from "./types.js" */

/**
 * @param {string} value
 * @param {string} label
 * @param {boolean} bad
 */
function figure(value, label, bad) {
  return [el("b", bad ? "unsafe" : "", value), el("span", "", label)];
}

/**
 * @param {Score} score
 * @param {Controls} controls
 */
function flickerList({ flickers, takenBack }, controls) {
  const rows = flickers.map(([path, position, before, after, avoidedBy]) => {
    const row = button("", () => controls.seek(position));
    row.append(
      el("code", "", `${path || "value"} at ${formatCount(position)}`),
      el("span", "", el("s", "unsafe", before), ` → ${after ?? "nothing"}`),
      el("span", "footnote", `${avoidedBy} avoids it`),
    );
    return row;
  });
  const more = takenBack - flickers.length;
  const rest = `${formatCount(more)} more; stream-struct inspect --policy lists them all.`;
  return [
    ...rows,
    el("p", "footnote", more ? rest : rows.length ? "" : "Nothing shown was taken back."),
  ];
}

/**
 * @param {Way} way
 * @param {Controls} controls
 * @returns {View}
 */
function createColumn(way, controls) {
  const form = createForm(true);
  const list = el("div", "flickers");
  list.hidden = true;
  const opener = button("Flickers", () => {
    list.hidden = !list.hidden;
    opener.ariaExpanded = `${!list.hidden}`;
  });
  opener.ariaExpanded = "false";
  opener.ariaLabel = `Flickers under ${way}`;
  const scoreboard = el("div", "score");
  const head = el("div", "card-head", el("h2", "card-title", way), opener);
  const element = el("section", "card column", head, form.element, list, scoreboard);
  setAttribute(element, "data-way", way);
  const changed = changeDetector();

  /** @param {Moment} moment */
  function draw(moment) {
    form.draw(moment, way);
    const score = moment.channel.scores?.[moment.settings.counting][way];
    if (!changed(score, moment.timeline.status.ending)) return;
    opener.disabled = !score;
    list.replaceChildren(...(score ? flickerList(score, controls) : []));
    if (!score) {
      const reason = moment.timeline.status.ending
        ? "No document to score."
        : "Scored when the stream ends.";
      scoreboard.replaceChildren(el("span", "", reason));
      return;
    }
    const { firstPosition, wrong, takenBack } = score;
    scoreboard.replaceChildren(
      ...figure(
        firstPosition === null ? "never" : `at ${formatCount(firstPosition)}`,
        "first field",
        false,
      ),
      ...figure(formatCount(wrong), "wrong", wrong > 0),
      ...figure(formatCount(takenBack), "taken back", takenBack > 0),
    );
  }
  return { element, draw };
}

/**
 * @param {Controls} controls
 * @returns {View & {counting: HTMLElement}}
 */
export function createCompare(controls) {
  const ways = /** @type {Way[]} */ (["json.loads", ...POLICIES]);
  const columns = ways.map((way) => createColumn(way, controls));
  const counting = segments(
    "Count scores",
    { delta: "per delta", character: "per character" },
    (unit) => controls.choose({ counting: unit }),
  );
  counting.buttons[0].title = "At the stream's own delta boundaries, as a real UI would see them";
  return {
    element: el("div", "stage compare", ...columns.map(({ element }) => element)),
    counting: el("div", "cluster counting", "Whole-stream scores, counted", counting.element),
    draw(moment) {
      counting.show(moment.settings.counting);
      for (const column of columns) column.draw(moment);
    },
  };
}
