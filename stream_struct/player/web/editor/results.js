/** @file What stands beside the code: progress, a failure, or the verdict with its findings. */

import { button, el, formatCount, icon, setText } from "../dom.js";

/** @import { Finding, Verdict } from "./trial.js" */

const LONGEST_PREFIX = 60;

/** @param {Finding} finding */
function prefixOf({ prefix }) {
  const characters = [...prefix];
  const end = characters.slice(-LONGEST_PREFIX).join("");
  return el("code", "", characters.length > LONGEST_PREFIX ? `…${end}` : end);
}

/** @param {{play: (finding: Finding) => void, goToLine: (line: number) => void}} actions */
export function createResults({ play, goToLine }) {
  const words = el("span");
  const bar = el("progress");
  bar.ariaLabel = "Progress";
  const waiting = el("div", "waiting", words, bar);
  const content = el("div", "results-content");
  content.role = "status";
  const element = el("div", "results", content);
  element.tabIndex = 0; // it scrolls
  element.role = "group";
  element.ariaLabel = "Result";

  /** @param {(Node | string)[]} children */
  function show(...children) {
    content.replaceChildren(...children);
    content.removeAttribute("data-stale");
    element.scrollTop = 0;
  }

  /** @param {number | null | undefined} line */
  const lineButton = (line) => (line ? button(`Go to line ${line}`, () => goToLine(line)) : "");

  /** @param {Finding} finding */
  function playButton(finding) {
    const link = button(`Watch ${finding.document} at ${formatCount(finding.at)}`, () =>
      play(finding),
    );
    link.prepend(icon("play"));
    link.dataset.finding = finding.kind;
    return link;
  }

  /** @param {Verdict["groups"][number]} group */
  function describeGroup({ heading, count, findings: [first, ...others] }) {
    /** @type {(label: string, value: Node) => Node[]} */
    const row = (label, value) => [el("dt", "", label), el("dd", "", value)];
    const frames = [
      ...row("Before", el("code", "", first.before)),
      ...row("After", el("code", "", first.after)),
    ];
    const hasFrames = first.kind !== "timeout" && first.kind !== "raised";
    const rest = `${formatCount(count - 1)} more${others.length ? ", also in other documents" : " in this document"}`;
    const list = others.map((one) => el("li", "", playButton(one), prefixOf(one)));
    return el(
      "section",
      "finding",
      el("b", "", `${heading}.`),
      el("dl", "", ...row("Text", prefixOf(first)), ...(hasFrames ? frames : [])),
      el("p", "", first.message),
      el("div", "cluster", playButton(first), lineButton(first.line)),
      others.length
        ? el("details", "", el("summary", "footnote", rest), el("ul", "", ...list))
        : el("p", "footnote", count > 1 ? `${rest}.` : ""),
    );
  }

  return {
    element,

    /** @param {string} text */
    showHint: (text) => show(el("p", "footnote", text)),

    /** Say that the verdict is of code that has been changed since. */
    markStale: () => content.setAttribute("data-stale", ""),

    /** @type {import("../engine/parts.js").OnProgress} */
    showProgress({ words: text, share }) {
      if (!waiting.isConnected) show(waiting);
      setText(words, text);
      if (share === null) bar.removeAttribute("value");
      else bar.value = share;
    },

    /**
     * @param {string} message
     * @param {() => void} retry
     */
    showFailure(message, retry) {
      show(el("p", "unsafe", message), el("div", "cluster", button("Try again", retry)));
    },

    /**
     * @param {Verdict} verdict
     * @param {boolean} isProgram
     */
    showVerdict({ ok, summary, error, output, notes, groups }, isProgram) {
      const headline = el("p", "run-verdict", icon(ok ? "final" : "cross"), summary);
      headline.classList.add(ok ? "ss-safe" : "ss-unsafe");
      headline.setAttribute(isProgram ? "data-ran" : "data-verdict", ok ? "pass" : "fail");
      const printed = el("pre", "output", output);
      const cause = error && [
        el("pre", "output", error[0]),
        el("div", "cluster", lineButton(error[1])),
      ];
      show(
        headline,
        ...(cause ?? []),
        ...(output ? [el("section", "printed", el("b", "", "Output"), printed)] : []),
        ...groups.map(describeGroup),
        ...notes.map((note) => el("p", "footnote", note[0].toUpperCase() + note.slice(1))),
      );
    },
  };
}
