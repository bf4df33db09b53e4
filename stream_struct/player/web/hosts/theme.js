/** @file Whether a page of our own is dark: as its `color-scheme` says, or else as the system is. */

const system = matchMedia("(prefers-color-scheme: dark)");
const schemeTag = () => document.querySelector('meta[name="color-scheme"]');

export function isDark() {
  const allowed = schemeTag()?.getAttribute("content");
  return allowed === "dark" || (allowed !== "light" && system.matches);
}

/**
 * Call a listener when the system changes its theme, or a notebook around the page does.
 * @param {() => void} listener
 */
export function onThemeChange(listener) {
  system.addEventListener("change", listener);
  if (parent === window) return;
  // A sandboxed frame cannot see its notebook, so it asks. The answer is in `notebook.py`.
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || !["light", "dark"].includes(data?.streamStructTheme)) return;
    schemeTag()?.setAttribute("content", data.streamStructTheme);
    listener();
  });
  parent.postMessage("streamStructTheme?", "*");
}
