/** @file Keeps the arriving field in view, gliding while playing and never fighting the user. */

const MARGIN = 56;
const GLIDE = 0.22;
const HANDS_OFF_MILLISECONDS = 2500;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {HTMLElement} scroller */
export function createFollower(scroller) {
  let handsOffUntil = 0;
  for (const name of ["wheel", "touchmove", "pointerdown"]) {
    const pause = () => (handsOffUntil = performance.now() + HANDS_OFF_MILLISECONDS);
    scroller.addEventListener(name, pause, { passive: true });
  }

  /** @param {boolean} playing */
  function follow(playing) {
    if (playing && performance.now() < handsOffUntil) return;
    const current = scroller.querySelector("[data-current]");
    if (!current) {
      if (!playing) scroller.scrollTop = 0;
      return;
    }
    const view = scroller.getBoundingClientRect();
    const target = current.matches(".ss-group") ? current.children[0] : current;
    const { top, bottom } = target.getBoundingClientRect();
    const below = bottom + MARGIN - view.bottom;
    const distance = below > 0 ? below : Math.min(0, Math.max(top - MARGIN - view.top, below));
    const glides = playing && !reducedMotion.matches && Math.abs(distance) < view.height / 2;
    scroller.scrollTop += glides
      ? Math.sign(distance) * Math.ceil(Math.abs(distance) * GLIDE)
      : distance;
  }
  new ResizeObserver(() => follow(false)).observe(scroller);

  return {
    follow,

    /**
     * Change what is drawn without moving the last field on screen.
     * @param {() => void} redraw
     */
    steady(redraw) {
      const anchor = scroller.querySelector("[data-current]");
      const before = anchor?.getBoundingClientRect().top ?? 0;
      redraw();
      if (anchor?.isConnected) scroller.scrollTop += anchor.getBoundingClientRect().top - before;
    },
  };
}
