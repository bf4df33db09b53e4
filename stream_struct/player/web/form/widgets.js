/** @file Draws rows as form widgets, keeping each one's elements from frame to frame. */

import { changeDetector, el, icon, setAttribute, setChildren, setText } from "../dom.js";

/** @import { IconName } from "../dom.js" */
/** @import { Row, Status } from "./rows.js" */
/** @import { Repair } from "../types.js" */

/** @typedef {{element: HTMLElement, isGroup: boolean, draw: (row: Row) => void}} Widget */

/** @type {Record<Status, [state: string, label: string, icon: IconName]>} */
const LOOKS = {
  waiting: ["waiting", "waiting", "waiting"],
  absent: ["waiting", "not sent", "waiting"],
  arriving: ["arriving", "arriving", "arriving"],
  held: ["arriving", "held", "pause"],
  "taken back": ["arriving", "taken back", "undo"],
  "cut off": ["arriving", "cut off", "cross"],
  final: ["final", "final", "final"],
};
const WARNINGS = ["held", "taken back", "cut off", "unconfirmed"];

// A string that is still arriving shows only its end, since it is laid out again on every frame.
const LONGEST_ARRIVING_TEXT = 4000;
const MOST_OPTIONS = 6;

/**
 * Make a function that fills a parent with the widgets of some rows.
 * @param {HTMLElement} parent
 * @param {boolean} aligned Whether a field keeps room for text that it does not show.
 * @returns {(rows: Row[], before?: Element[], after?: Element[]) => void}
 */
export function createWidgetList(parent, aligned) {
  /** @type {Map<string, Widget>} */
  let widgets = new Map();
  const labelsChanged = changeDetector();
  return (rows, before = [], after = []) => {
    const letters = rows.reduce((most, row) => Math.max(most, longestWord(row.label)), 0);
    if (labelsChanged(letters)) parent.style.setProperty("--ss-letters", `${letters}`);
    const previous = widgets;
    // After a jump, filling the same elements anew costs a fraction of making and styling others.
    const spare = rows.some(({ path }) => previous.has(path)) ? [] : [...previous.values()];
    widgets = new Map();
    for (const [index, row] of rows.entries()) {
      const isGroup = row.children !== null;
      let widget = previous.get(row.path) ?? spare.at(index);
      if (widget?.isGroup !== isGroup)
        widget = isGroup ? createGroup(aligned) : createField(aligned);
      widget.draw(row);
      widgets.set(row.path, widget);
    }
    const elements = [...widgets.values()].map(({ element }) => element);
    setChildren(parent, [...before, ...elements, ...after]);
  };
}

/** @param {string} label */
const longestWord = (label) => Math.max(...label.split(" ", 20).map(({ length }) => length));

/**
 * @param {Row} row
 * @returns {[word: string, icon: IconName]}
 */
function badgeOf({ problem, unconfirmed, status }) {
  if (problem) return ["invalid", "cross"];
  if (unconfirmed) return ["unconfirmed", "doubt"];
  const [, word, picture] = LOOKS[status];
  return [word, picture];
}

/** @param {Repair} repair */
function repairMark({ kind, habit, offset }) {
  const mark = el("span", "mend", icon("mend"), el("span", "", kind.replaceAll("-", " ")));
  mark.title = `Repaired: ${habit}`;
  mark.dataset.repair = `${offset}`;
  return mark;
}

/** The parts that fields and groups share. */
function createFrame() {
  const label = el("span", "label");
  const badge = el("span", "badge");
  const problem = el("div", "problem");
  const mends = el("span", "mends");
  const [changed, labelChanged, mendsChanged] = [1, 2, 3].map(changeDetector);
  /**
   * @param {HTMLElement} element
   * @param {Row} row
   */
  function draw(element, row) {
    const { status, type, shape } = row;
    const [word, picture] = badgeOf(row);
    if (mendsChanged(row.repairs.length, row.repairs[0])) {
      const firsts = new Map(row.repairs.toReversed().map((one) => [one.kind, one]));
      mends.replaceChildren(...[...firsts.values()].reverse().map(repairMark));
    }
    if (labelChanged(row.label, shape)) {
      setText(label, row.label);
      label.title = shape?.description ?? row.label;
      element.ariaLabel = row.label;
    }
    if (!changed(status, word, type, row.problem, row.current, row.chips)) return;
    badge.replaceChildren(icon(picture), el("span", "", word));
    badge.title = word;
    setText(problem, row.problem ?? "");
    Object.assign(element.dataset, { status, type });
    setAttribute(element, "data-current", row.current);
    setAttribute(element, "data-chips", row.chips);
    setAttribute(element, "data-invalid", row.problem !== null);
    setAttribute(element, "data-unconfirmed", row.unconfirmed);
  }
  return { label, badge, problem, mends, draw };
}

/**
 * @param {boolean} aligned
 * @returns {Widget}
 */
function createField(aligned) {
  const frame = createFrame();
  const value = el("span", "value");
  value.dataset.value = "";
  const takenBack = el("s", "taken-back");
  takenBack.title = "shown, then taken back";
  const options = el("span", "options");
  const entry = el("span", "entry", value);
  const box = el("div", "box", el("span", "switch"), entry, options, takenBack, frame.mends);
  const element = el("div", "field", frame.label, box, frame.badge, frame.problem);
  element.role = "group"; // so that a cell or a chip, which shows no label, still has a name
  const changed = changeDetector();

  return {
    element,
    isGroup: false,
    draw(row) {
      frame.draw(element, row);
      const [word] = badgeOf(row);
      const room = aligned && !row.text && row.room;
      const { path, text, status, type, shape, ghost } = row;
      if (!changed(path, text, room, word, status, type, row.takenBack, shape, ghost)) return;
      setAttribute(element, "data-path", ghost ? null : path);
      setAttribute(element, "data-state", ghost ? null : LOOKS[status][0]);
      setAttribute(element, "data-on", type === "boolean" && text === "true");
      setText(value, status === "arriving" ? ending(text) : text);
      setAttribute(box, "data-word", WARNINGS.includes(word) && word);
      setAttribute(entry, "data-room", room ? ending(room) : null);
      setText(takenBack, row.takenBack ?? "");
      options.replaceChildren(...optionPills(row));
    },
  };
}

/**
 * @param {boolean} aligned
 * @returns {Widget}
 */
function createGroup(aligned) {
  const frame = createFrame();
  const body = el("div", "members");
  const element = el("div", "group", frame.label, body, frame.badge, frame.problem);
  element.role = "group";
  const drawMembers = createWidgetList(body, aligned);
  const headings = el("div", "headings");
  headings.ariaHidden = "true"; // each cell has its own name
  const headingsChanged = changeDetector();
  return {
    element,
    isGroup: true,
    draw(row) {
      frame.draw(element, row);
      setAttribute(element, "data-group", row.path);
      if (headingsChanged(row.headings && JSON.stringify(row.headings))) {
        const columns = row.headings ?? [];
        setAttribute(element, "data-table", row.headings !== null);
        headings.replaceChildren(...columns.map(({ label }) => el("span", "", label)));
        body.style.setProperty(
          "--ss-tracks",
          columns
            .map(({ width, least }) => `minmax(calc(${least}ch + 0.9em), ${width}fr)`)
            .join(" "),
        );
      }
      const amongChips = row.chips && row.repairs.length > 0;
      drawMembers(
        row.children ?? [],
        row.headings ? [headings] : [],
        amongChips ? [frame.mends] : [],
      );
      if (!amongChips && frame.mends.parentNode !== element) element.append(frame.mends);
    },
  };
}

/** @param {Row} row */
function optionPills({ shape, status, text }) {
  if (!shape || shape.options.length > MOST_OPTIONS) return [];
  return shape.options.map((option) =>
    el("span", status === "final" && option === text ? "option chosen" : "option", option),
  );
}

/**
 * Drop the beginning of a long text in large steps, so that its lines seldom re-wrap.
 * @param {string} text
 */
function ending(text) {
  const step = LONGEST_ARRIVING_TEXT / 2;
  const from = Math.ceil((text.length - LONGEST_ARRIVING_TEXT) / step) * step;
  return from > 0 ? `…${text.slice(from).replace(/^[\udc00-\udfff]/, "")}` : text;
}
