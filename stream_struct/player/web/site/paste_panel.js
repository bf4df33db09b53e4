/** @file The controls under Your file: the boxes for a paste and a schema, and how to read them. */

import { button, el, segments, setAttribute } from "../dom.js";

/** @import { Query } from "../address.js" */
/** @import { Paste } from "./storage.js" */

/**
 * @typedef {object} Choices How the paste on screen is read, and how else it could be.
 * @property {string[]} streams A line for each stream in it.
 * @property {boolean} offersPlain Whether it could be either events or plain output.
 */

/**
 * @typedef {object} Listeners
 * @property {() => void} onEdit A box has been typed in.
 * @property {(change: Partial<Paste>) => void} onSubmit A box's content is to be played.
 * @property {(file: File, isSchema: boolean) => void} onFile
 * @property {(change: Query) => void} onChoose The paste is to be read in another way.
 * @property {() => void} onForget
 */

const BOXES = 'textarea, input:not([type="range"], [type="file"]), [contenteditable]';
const PRIVACY = "Nothing leaves your browser: what you paste or drop is read on this device.";

/** @type {(label: string, control: HTMLElement) => HTMLLabelElement} */
const labelled = (label, control) => el("label", "labelled", el("span", "", label), control);

/** @type {(rows: number, placeholder: string) => HTMLTextAreaElement} */
const textBox = (rows, placeholder) =>
  Object.assign(el("textarea"), { rows, placeholder, spellcheck: false, autocapitalize: "off" });

/**
 * @param {string} name
 * @param {(file: File) => void} onFile
 */
function fileButton(name, onFile) {
  const input = Object.assign(el("input"), { type: "file" });
  input.addEventListener("change", () => {
    if (input.files?.[0]) onFile(input.files[0]);
    input.value = ""; // so that the same file can be chosen again after it is edited
  });
  return el("label", "button file-button", name, input);
}

/**
 * Call `submit` on Ctrl+Enter, and when something is pasted into a box.
 * @param {HTMLTextAreaElement} box
 * @param {() => void} onEdit
 * @param {() => void} submit
 */
function listenTo(box, onEdit, submit) {
  box.addEventListener("input", (event) => {
    onEdit();
    if (event instanceof InputEvent && event.inputType === "insertFromPaste") submit();
  });
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    submit();
  });
}

/** @param {Listeners} listeners */
export function createPastePanel({ onEdit, onSubmit, onFile, onChoose, onForget }) {
  const text = textBox(7, 'data: {"choices": [{"delta": …');
  const schema = textBox(4, '{"type": "object", "properties": …');
  const schemaValue = () => (schema.value.trim() ? schema.value : undefined);
  const submit = () => {
    const typed = text.value.trim() || !fileName.textContent;
    onSubmit({ ...(typed && { content: text.value, name: undefined }), schema: schemaValue() });
  };
  for (const box of [text, schema]) listenTo(box, onEdit, submit);
  const watch = button("Watch it", submit);
  watch.classList.add("ss-primary");
  watch.title = "Ctrl+Enter";
  const fileName = el("p", "footnote file-name");

  const streams = el("select", "select");
  streams.addEventListener("change", () => onChoose({ stream: streams.value }));
  const streamChoice = labelled("", streams);
  const reading = segments("Read as", { 0: "Events", 1: "Plain output" }, (plain) =>
    onChoose({ plain, pointer: "", stream: "" }),
  );
  const readingChoice = el("div", "labelled", el("span", "", "Read as"), reading.element);
  const pointer = Object.assign(el("input"), { placeholder: "/token/text", spellcheck: false });
  pointer.title = "Only for events that no known provider sends.";
  pointer.addEventListener("change", () => onChoose({ pointer: pointer.value.trim(), plain: "" }));
  const pointerChoice = labelled("JSON Pointer to the delta", pointer);
  for (const choice of [streamChoice, readingChoice, pointerChoice]) choice.hidden = true;
  const schemaPart = el(
    "details",
    "",
    el("summary", "", "Its JSON Schema, if you have one"),
    labelled("Paste a schema", schema),
    fileButton("Open a schema", (file) => onFile(file, true)),
  );
  const forget = button("Forget my pastes", onForget);
  forget.title = "They are kept in this browser, so that Reload and Back find them.";

  return {
    element: el(
      "div",
      "paste-panel",
      labelled("Paste a stream", text),
      el(
        "div",
        "cluster",
        watch,
        fileButton("Open a file", (file) => onFile(file, false)),
      ),
      fileName,
      el("p", "footnote", PRIVACY),
      streamChoice,
      readingChoice,
      pointerChoice,
      schemaPart,
      forget,
    ),

    /** @returns {Paste} What the boxes hold. */
    typed: () => ({ content: text.value, schema: schemaValue() }),

    /** @param {EventTarget | null} target Where a file was dropped or pasted. */
    isForSchema: (target) => target instanceof Node && schemaPart.contains(target),

    /** @param {string} given */
    submitSchema(given) {
      schema.value = given;
      onEdit();
      submit();
    },

    /** @param {Paste} paste A file may be huge, so it is named and not put in the box. */
    fill({ content, name, schema: given = "" }) {
      const isTyped = name === undefined && typeof content === "string";
      if (text.value !== content) text.value = isTyped ? content : "";
      fileName.textContent = isTyped
        ? ""
        : `Open: ${name ?? "what you pasted, without its requests"}`;
      if (schema.value !== given) schema.value = given;
      schemaPart.open ||= given !== "";
    },

    /**
     * @param {Choices | null} choices
     * @param {Query} place
     */
    showChoices(choices, place) {
      const lines = choices?.streams ?? [];
      streamChoice.hidden = lines.length < 2;
      streamChoice.children[0].textContent = `This holds ${lines.length} streams`;
      streams.replaceChildren(
        ...lines.map((line, index) => new Option(`${index + 1}: ${line}`, `${index + 1}`)),
      );
      streams.value = place.stream ?? "1";
      readingChoice.hidden = !choices?.offersPlain;
      reading.show(place.plain === "1" ? "1" : "0");
      pointerChoice.hidden = !choices || place.plain === "1";
      pointer.value = place.pointer ?? "";
    },
  };
}

/**
 * Take what is pasted or dropped anywhere on the page, except text that goes into a box.
 * @param {(text: string) => void} onText
 * @param {(files: File[], target: EventTarget | null) => void} onFiles
 */
export function listenForPastes(onText, onFiles) {
  /** @type {(event: Event, data: DataTransfer | null) => void} */
  const take = (event, data) => {
    const [files, text] = [[...(data?.files ?? [])], data?.getData("text/plain")];
    const isForBox = event.target instanceof Element && event.target.closest(BOXES);
    if (files.length === 0 && (isForBox || !text?.trim() || event.type === "drop")) return;
    event.preventDefault();
    if (files.length > 0) onFiles(files, event.target);
    else if (text) onText(text);
  };
  const showTarget = (/** @type {boolean} */ is) =>
    setAttribute(document.body, "data-dragging", is);
  addEventListener("paste", (event) => take(event, event.clipboardData));
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    showTarget(true);
  });
  addEventListener("dragleave", () => showTarget(false));
  addEventListener("drop", (event) => {
    showTarget(false);
    take(event, event.dataTransfer);
  });
}

/**
 * What stands in the player's place until there is a paste.
 * @param {[kind: string, origin: string][]} kinds
 */
export function createInvitation(kinds) {
  /** @type {(tag: "th" | "td", cells: string[]) => HTMLElement} */
  const row = (tag, cells) => el("tr", "", ...cells.map((cell) => el(tag, "", ...withCode(cell))));
  return el(
    "section",
    "invitation",
    el("h1", "", "Play your own stream"),
    el("p", "", "Paste it, or drop a file anywhere on this page. It is recognised by its content."),
    el(
      "table",
      "",
      row("th", ["What you have", "Where it comes from"]),
      ...kinds.map((cells) => row("td", cells)),
    ),
  );
}

/** @param {string} text Backticks mark code. */
function withCode(text) {
  return text.split("`").map((part, index) => (index % 2 ? el("code", "", part) : part));
}
