/** @file Whether a page of our own is dark: as its `color-scheme` says, or else as the system is. */

const system = matchMedia("(prefers-color-scheme: dark)");

export function isDark() {
  const allowed = document.querySelector('meta[name="color-scheme"]')?.getAttribute("content");
  return allowed === "dark" || (allowed !== "light" && system.matches);
}

/** @param {() => void} listener */
export function onThemeChange(listener) {
  system.addEventListener("change", listener);
}
