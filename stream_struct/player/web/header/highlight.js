/** @file Colours Python for a lesson or Take away. It needs no style sheet, and suits either theme. */

const TOKEN = new RegExp(
  [
    /(?<comment>#.*)/,
    /(?<string>(?:\b[rbf]{1,2})?(?:"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'))/,
    /\b(?<keyword>and|as|assert|async|await|break|class|continue|def|elif|else|except|finally|for|from|if|import|in|is|lambda|not|or|pass|raise|return|try|while|with|yield)\b/,
    /\b(?<constant>True|False|None|\d[\d_.]*)\b/,
    /\b(?<call>[A-Za-z_]\w*)(?=\()/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

// Each is mixed with the text's own colour, which darkens it on white and lightens it on black.
/** @type {Record<string, string>} */
const HUES = {
  comment: "#808a9c",
  string: "#10a060",
  keyword: "#a050ff",
  constant: "#e07000",
  call: "#1888f0",
};

/**
 * Cut code into pieces that join to give it back. Plain text has no kind.
 * @param {string} code
 */
export function tokens(code) {
  /** @type {[text: string, kind: string | null][]} */
  const pieces = [];
  let end = 0;
  for (const { 0: text, index, groups = {} } of code.matchAll(TOKEN)) {
    const kind = Object.keys(groups).find((name) => groups[name]) ?? null;
    pieces.push([code.slice(end, index), null], [text, kind]);
    end = index + text.length;
  }
  pieces.push([code.slice(end), null]);
  return pieces.filter(([text]) => text);
}

/** @param {string} code */
export function highlight(code) {
  return tokens(code).map(([text, kind]) => {
    if (!kind) return text;
    const span = Object.assign(document.createElement("span"), { textContent: text });
    span.dataset.token = kind;
    span.style.color = `color-mix(in oklab, ${HUES[kind]} 68%, currentcolor)`;
    return span;
  });
}
