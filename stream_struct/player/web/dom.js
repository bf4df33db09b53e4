/** @file Building and updating elements. Text is only ever set as text, never as markup. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes Names without the `ss-` prefix that keeps them apart from Streamlit's.
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, classes = "", ...children) {
  const element = document.createElement(tag);
  if (classes) element.className = classes.replace(/\S+/g, "ss-$&");
  element.append(...children);
  return element;
}

const ICONS = {
  play: "M5 3l8 5-8 5z",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  restart: "M3 8a5 5 0 1 0 1.8-3.8M3 2.5v3h3",
  back: "M10 3.5L5.5 8l4.5 4.5",
  forward: "M6 3.5L10.5 8 6 12.5",
  final: "M3 8.5l3.5 3.5L13 4.5",
  arriving: "M2.5 8h10M9 4.5L12.5 8 9 11.5",
  waiting: "M8 3.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9",
  undo: "M6 3.5L3 6.5l3 3M3 6.5h6.5a3 3 0 0 1 0 6H8",
  cross: "M4 4l8 8M12 4l-8 8",
  mend: "M2.5 13.5l.8-3.3 7.7-7.7 2.5 2.5-7.7 7.7z",
  doubt: "M5.3 5.5a2.7 2.7 0 1 1 4.2 2.3C8.6 8.4 8 8.9 8 10M8 13.2v.1",
  expand: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("aria-hidden", "true");
  svg.setAttribute("class", `ss-icon ss-icon-${name}`);
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", ICONS[name]);
  return svg;
}

/**
 * @param {string} label
 * @param {() => void} onClick
 * @param {IconName} [picture] Shown in place of the label.
 */
export function button(label, onClick, picture) {
  const element = el(
    "button",
    picture ? "button square" : "button",
    picture ? icon(picture) : label,
  );
  element.type = "button";
  if (picture) element.ariaLabel = element.title = label;
  element.addEventListener("click", onClick);
  return element;
}

/**
 * A row of buttons of which one is pressed.
 * @template {string} Value
 * @param {string} label
 * @param {Record<Value, string>} options
 * @param {(value: Value) => void} onChoose
 */
export function segments(label, options, onChoose) {
  const values = /** @type {Value[]} */ (Object.keys(options));
  const buttons = values.map((value) =>
    Object.assign(
      button(options[value], () => onChoose(value)),
      { value },
    ),
  );
  const element = el("div", "segments", ...buttons);
  element.role = "group";
  element.ariaLabel = label;
  /** @param {Value} chosen */
  const show = (chosen) => {
    for (const one of buttons) setAttribute(one, "aria-pressed", `${one.value === chosen}`);
  };
  return { element, buttons, show };
}

/**
 * @template {string} Value
 * @param {string} label
 * @param {[Value, string][]} options
 * @param {(value: Value) => void} onChoose
 */
export function select(label, options, onChoose) {
  const element = el(
    "select",
    "select",
    ...options.map(([value, text]) => new Option(text, value)),
  );
  element.ariaLabel = element.title = label;
  element.addEventListener("change", () => onChoose(/** @type {Value} */ (element.value)));
  return element;
}

/**
 * @param {Node} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {Element} element
 * @param {string} name
 * @param {string | boolean | null} value `true` sets it empty; `false` and `null` remove it.
 */
export function setAttribute(element, name, value) {
  if (value === null || value === false) element.removeAttribute(name);
  else if (element.getAttribute(name) !== (value === true ? "" : value)) {
    element.setAttribute(name, value === true ? "" : value);
  }
}

/**
 * Give a parent these children, moving none that is already in its place.
 * @param {Element} parent
 * @param {Element[]} children
 */
export function setChildren(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

/**
 * Make a function that says whether its arguments differ from those of its last call.
 * @returns {(...values: unknown[]) => boolean}
 */
export function changeDetector() {
  /** @type {unknown[] | null} */
  let last = null;
  return (...values) => {
    const previous = last;
    last = values;
    return !previous || values.some((value, index) => value !== previous[index]);
  };
}

/**
 * Have the browser download a text as a file.
 * @param {string} name
 * @param {string} text
 */
export function saveFile(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(el("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const NUMBERS = new Intl.NumberFormat("en-US");

/** @param {number} number */
export const formatCount = (number) => NUMBERS.format(number);

export const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
