/** @file What is playing and where it came from, and the ways to take it away. */

import { addressOf } from "../address.js";
import { button, changeDetector, el, setAttribute, setText } from "../dom.js";

/** @import { Controls, PlayerState, View } from "../types.js" */

const INTRODUCTION =
  "A model writes JSON a token at a time: json.loads must wait for the last one, while a partial parser fills this form as they come.";
const COPIED_MILLISECONDS = 2000;

/**
 * @param {Controls} controls
 * @returns {View}
 */
export function createHeader(controls) {
  /** @type {PlayerState} */
  let now;
  const title = el("h1", "title");
  const [origin, source] = [el("span", "origin"), el("span", "footnote source")];
  const sentence = el("p", "sentence");
  const notes = el("p", "notes");
  const address = el("input", "address");
  Object.assign(address, { readOnly: true, hidden: true, ariaLabel: "Link to this moment" });

  const compare = button("Side by side", () =>
    controls.choose({ view: now.settings.view === "form" ? "compare" : "form" }),
  );
  const copy = button("Copy link", async () => {
    const { linkTo = addressOf } = controls.host;
    const link = await linkTo(controls.link());
    if (link === null) return;
    address.value = link;
    try {
      await navigator.clipboard.writeText(address.value);
      setText(copy, "Copied");
      setTimeout(() => setText(copy, "Copy link"), COPIED_MILLISECONDS);
    } catch {
      // Browsers keep the clipboard from pages that are not served over HTTPS.
      address.hidden = false;
      address.select();
    }
  });
  /** @param {string} dialog */
  const opener = (dialog) => () =>
    controls.host.dialog?.({ ...controls.link(), channel: `${now.channel.number}`, dialog });
  const served = [button("Cost", opener("cost")), button("Take away", opener("take-away"))];
  const write = button("Write a parser", () => controls.editor?.toggle());
  write.hidden = !controls.editor;
  const back = button("Back to the stream", () => controls.preview(null));
  const actions = el(
    "div",
    "cluster actions",
    back,
    write,
    compare,
    ...(controls.host.dialog ? served : []),
    copy,
  );
  const element = el(
    "header",
    "header",
    el("div", "heading", title, origin, source, actions),
    sentence,
    notes,
    address,
  );
  const changed = changeDetector();

  return {
    element,
    draw(state) {
      now = state;
      const { scene, timeline, settings, limit } = state;
      const task = controls.editor?.task();
      setAttribute(write, "aria-expanded", `${Boolean(task && task.lesson === undefined)}`);
      if (!changed(scene, timeline.status, settings, limit)) return;
      setText(title, scene.about.title);
      setText(origin, scene.about.origin);
      setText(source, scene.about.source || (timeline.status.dialect ?? ""));
      source.title = source.textContent;
      setText(notes, [scene.about.note, ...timeline.status.schemaNotes].filter(Boolean).join(" "));
      setText(sentence, scene.about.watch ?? INTRODUCTION);
      sentence.hidden = scene.lesson !== null || settings.present;
      setAttribute(compare, "aria-pressed", `${settings.view === "compare"}`);
      write.disabled = limit !== null;
      for (const one of served)
        one.disabled = scene.patch === null || controls.isPreviewing() || limit !== null;
      back.hidden = !controls.isPreviewing();
      copy.hidden = scene.link === null && !controls.host.dialog;
      copy.disabled = scene.link === null;
      copy.title = scene.link
        ? ""
        : "Only you have this stream. Use Take away to share it as a file.";
    },
  };
}
