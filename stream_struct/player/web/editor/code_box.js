/** @file The box in which code is typed: CodeMirror, whose modules come with the engine. */

/** @import { OnProgress, Parts } from "../engine/parts.js" */
/** @import { Language } from "../engine/sandbox.js" */

const IMPORT_BY_NAME = /^((?:im|ex)port .* from )['"]([^'"]+)['"]/gm;
const PACKAGES = [
  "@codemirror/state",
  "@codemirror/view",
  "@codemirror/language",
  "@codemirror/commands",
  "@codemirror/lang-python",
  "@codemirror/lang-javascript",
  "@lezer/highlight",
];

/** @type {Promise<any> | undefined} */
let library;

/**
 * Return all that the packages export. They import each other by name, which a browser cannot
 * resolve, so each name is replaced by the address of a blob.
 * @param {Parts} parts
 * @param {OnProgress} onProgress
 */
async function loadLibrary(parts, onProgress) {
  const [files] = await parts.load(["editor"], "Loading the editor…", onProgress);
  const [sources, urls] = [new Map(files), new Map()];
  /** @type {(name: string) => string} */
  function urlOf(name) {
    if (!urls.has(name)) {
      const source = new TextDecoder()
        .decode(sources.get(name))
        .replace(IMPORT_BY_NAME, (_, statement, other) => `${statement}"${urlOf(other)}"`);
      urls.set(name, URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
    }
    return urls.get(name);
  }
  library ??= Promise.all(PACKAGES.map((name) => import(urlOf(name))));
  return Object.assign({}, ...(await library));
}

/**
 * @param {Parts} parts
 * @param {OnProgress} onProgress
 * @param {{onChange: (code: string) => void, onRun: () => void}} listeners
 */
export async function loadCodeBox(parts, onProgress, { onChange, onRun }) {
  const cm = await loadLibrary(parts, onProgress);
  const { Decoration, EditorView } = cm;
  const view = new EditorView();

  const markError = cm.StateEffect.define();
  const errorLine = cm.StateField.define({
    create: () => Decoration.none,
    /** @type {(marks: any, transaction: any) => any} The mark goes at the next edit. */
    update(marks, { effects, docChanged }) {
      const effect = effects.find((/** @type {any} */ one) => one.is(markError));
      return effect?.value ?? (docChanged ? Decoration.none : marks);
    },
    provide: (/** @type {any} */ field) => EditorView.decorations.from(field),
  });

  function run() {
    onRun();
    return true; // the key has been used
  }

  /** @param {Language} language */
  const extensions = (language) => [
    cm[language](),
    cm.indentUnit.of(language === "python" ? "    " : "  "),
    cm.lineNumbers(),
    cm.history(),
    cm.indentOnInput(),
    cm.bracketMatching(),
    cm.highlightSpecialChars(), // code from a link cannot hide characters from its reader
    cm.syntaxHighlighting(cm.classHighlighter),
    errorLine,
    cm.keymap.of([
      { key: "Mod-Enter", run },
      cm.indentWithTab,
      ...cm.defaultKeymap,
      ...cm.historyKeymap,
    ]),
    EditorView.contentAttributes.of({ "aria-label": "Code", "aria-describedby": "ss-editor-keys" }),
    EditorView.updateListener.of((/** @type {any} */ update) => {
      if (update.docChanged) onChange(update.state.doc.toString());
    }),
  ];

  /** @param {number} number */
  const startOf = (number) =>
    view.state.doc.line(Math.min(Math.max(number, 1), view.state.doc.lines)).from;

  return {
    /** @type {HTMLElement} */
    element: view.dom,
    focus: () => view.focus(),
    dispose: () => view.destroy(),

    /**
     * Begin on other code, with nothing to undo.
     * @param {string} code
     * @param {Language} language
     */
    open(code, language) {
      view.setState(cm.EditorState.create({ doc: code, extensions: extensions(language) }));
    },

    /** @param {string} code It takes the place of all the code, as an edit that can be undone. */
    replace(code) {
      const changes = { from: 0, to: view.state.doc.length, insert: code };
      view.dispatch({ changes, annotations: cm.isolateHistory.of("full") });
    },

    /** @param {number | null} line */
    markError(line) {
      const mark = Decoration.line({ class: "ss-error-line" });
      view.dispatch({
        effects: markError.of(Decoration.set(line ? [mark.range(startOf(line))] : [])),
      });
    },

    /** @param {string} text Its first line comes near the top of the box. The page stays still. */
    scrollToText(text) {
      const anchor = view.state.doc.toString().indexOf(text);
      if (anchor < 0) return;
      view.dispatch({ selection: { anchor } });
      view.requestMeasure({
        read: () => view.lineBlockAt(anchor).top - 2 * view.defaultLineHeight,
        write: (/** @type {number} */ top) => view.scrollDOM.scrollTo({ top }),
      });
    },

    /** @param {number} line */
    goToLine(line) {
      view.dispatch({ selection: { anchor: startOf(line) }, scrollIntoView: true });
      view.focus();
    },
  };
}

/** @typedef {Awaited<ReturnType<typeof loadCodeBox>>} CodeBox */
