/** @file What the site has to say outside the player: how far a wait has come, or what to do next. */

import { button, el, setAttribute, setText } from "../dom.js";

/** The bar floats, so that the player does not move while it is there. */
export function createProgress() {
  const [words, bar] = [el("span"), el("progress")];
  const element = el("div", "waiting-box", el("label", "", words, bar));
  Object.assign(element, { role: "status", hidden: true });
  return {
    element,
    /** @param {{words: string, share: number | null} | null} progress */
    show(progress) {
      element.hidden = progress === null;
      if (!progress) return;
      setText(words, progress.words);
      setAttribute(bar, "value", progress.share === null ? null : `${progress.share}`);
    },
  };
}

export function createNotice() {
  const element = el("div", "warnings notice");
  element.role = "alert";
  const clear = () => element.replaceChildren();
  return {
    element,
    clear,
    /**
     * @param {string} message
     * @param {Record<string, () => void>} actions By the name of each one's button.
     */
    show(message, actions = {}) {
      const buttons = Object.entries(actions).map(([name, act]) => button(name, act));
      element.replaceChildren(el("p", "", message), ...buttons, button("Dismiss", clear, "cross"));
      element.scrollIntoView({ block: "nearest" });
    },
  };
}
