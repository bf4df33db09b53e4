/** @file Draws rows as form widgets, keeping each one's elements from frame to frame. */

import { changeDetector, el, icon, setAttribute, setChildren, setText } from "./dom.js";

/** @import { IconName } from "./dom.js" */
/** @import { Row, Status } from "./rows.js" */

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

const WARNINGS = ["held", "taken back", "cut off"];

// A string that is still arriving shows only its end, since it is laid out again on every frame.
const LONGEST_ARRIVING_TEXT = 4000;
const MOST_OPTIONS = 6;

/**
 * Make a function that fills a parent with the widgets of some rows.
 * @param {HTMLElement} parent
 * @returns {(rows: Row[]) => void}
 */
export function createWidgetList(parent) {
  /** @type {Map<string, Widget>} */
  let widgets = new Map();
  const labelsChanged = changeDetector();
  return (rows) => {
    const letters = rows.reduce((most, row) => Math.max(most, longestWord(row.label)), 0);
    if (labelsChanged(letters)) parent.style.setProperty("--ss-letters", `${letters}`);
    const previous = widgets;
    widgets = new Map();
    for (const row of rows) {
      const isGroup = row.children !== null;
      let widget = previous.get(row.path);
      if (widget?.isGroup !== isGroup) widget = isGroup ? createGroup() : createField();
      widget.draw(row);
      widgets.set(row.path, widget);
    }
    setChildren(
      parent,
      [...widgets.values()].map(({ element }) => element),
    );
  };
}

/** @param {string} label */
const longestWord = (label) => Math.max(...label.split(" ", 20).map(({ length }) => length));

/** The parts that fields and groups share. */
function createFrame() {
  const label = el("span", "label");
  const badge = el("span", "badge");
  const problem = el("div", "problem");
  const changed = changeDetector();
  /**
   * @param {HTMLElement} element
   * @param {Row} row
   */
  function draw(element, row) {
    const { status, type, shape } = row;
    if (!changed(row.label, status, type, row.problem, shape, row.current, row.chips)) return;
    const [, word, picture] = row.problem
      ? ["", "invalid", /** @type {const} */ ("cross")]
      : LOOKS[status];
    setText(label, row.label);
    label.title = shape?.description ?? row.label;
    badge.replaceChildren(icon(picture), el("span", "", word));
    badge.title = word;
    setText(problem, row.problem ?? "");
    Object.assign(element.dataset, { status, type });
    setAttribute(element, "data-current", row.current);
    setAttribute(element, "data-chips", row.chips);
    setAttribute(element, "data-invalid", row.problem !== null);
  }
  return { label, badge, problem, draw };
}

/** @returns {Widget} */
function createField() {
  const frame = createFrame();
  const value = el("span", "value");
  value.dataset.value = "";
  const takenBack = el("s", "taken-back");
  takenBack.title = "shown, then taken back";
  const options = el("span", "options");
  const box = el(
    "div",
    "box",
    el("span", "switch"),
    el("span", "entry", value),
    options,
    takenBack,
  );
  const element = el("div", "field", frame.label, box, frame.badge, frame.problem);
  const changed = changeDetector();

  return {
    element,
    isGroup: false,
    draw(row) {
      frame.draw(element, row);
      if (!changed(row.text, row.status, row.takenBack, row.shape, row.ghost)) return;
      setAttribute(element, "data-path", row.ghost ? null : row.path);
      setAttribute(element, "data-state", row.ghost ? null : LOOKS[row.status][0]);
      setAttribute(element, "data-on", row.type === "boolean" && row.text === "true");
      setText(value, row.status === "arriving" ? ending(row.text) : row.text);
      setAttribute(box, "data-word", WARNINGS.includes(row.status) && row.status);
      setText(takenBack, row.takenBack ?? "");
      options.replaceChildren(...optionPills(row));
    },
  };
}

/** @returns {Widget} */
function createGroup() {
  const frame = createFrame();
  const body = el("div", "members");
  const element = el("div", "group", frame.label, body, frame.badge, frame.problem);
  element.role = "group";
  const drawMembers = createWidgetList(body);
  return {
    element,
    isGroup: true,
    draw(row) {
      frame.draw(element, row);
      setAttribute(element, "aria-label", row.label);
      setAttribute(element, "data-group", row.path);
      drawMembers(row.children ?? []);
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
