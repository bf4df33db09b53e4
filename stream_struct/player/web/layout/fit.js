/** @file On a projector nobody scrolls, so the type shrinks a little if that lets everything fit. */

const SCALES = [1, 0.94, 0.88, 0.82, 0.76];

/** @param {HTMLElement} root */
export function fitToScreen(root) {
  const parts = [root, ...root.querySelectorAll(".ss-form, .ss-ending span")];
  const scrollTops = parts.map((part) => part.scrollTop);
  for (const scale of SCALES) {
    root.style.setProperty("--ss-fit", `${scale}`);
    if (parts.every((part) => part.scrollHeight <= part.clientHeight + 1)) return;
  }
  root.style.removeProperty("--ss-fit"); // a long document scrolls at any size
  // Trying smaller type shortened the content, so the browser pulled each scroll position back.
  for (const [index, part] of parts.entries()) part.scrollTop = scrollTops[index];
}
