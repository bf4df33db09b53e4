/** @file A moment as a link, and the address bar following the player when it rests. */

/** @import { Settings } from "./settings.js" */

// Browsers refuse a page that rewrites its address many times a second.
const REST_MILLISECONDS = 350;

/**
 * @param {Record<string, string> | null} stream The parameters that open the stream.
 * @param {Partial<Settings>} chosen
 * @param {number} position
 * @returns {Record<string, string>}
 */
export function describe(stream, chosen, position) {
  const settings = Object.entries(chosen)
    .filter(([, value]) => value !== null && value !== false)
    .map(([name, value]) => [name, value === true ? "1" : `${value}`]);
  return { ...stream, at: `${position}`, ...Object.fromEntries(settings) };
}

/** @param {Record<string, string>} link */
export function addressOf(link) {
  return new URL(`?${new URLSearchParams(link)}`, location.href).href;
}

/** @returns {(link: Record<string, string> | null) => void} `null` leaves the address as it is. */
export function createAddress() {
  let timer = 0;
  return (link) => {
    clearTimeout(timer);
    if (!link || !/^(https?|file):$/.test(location.protocol)) return;
    const from = location.search;
    timer = setTimeout(() => {
      // Otherwise the visitor has gone on to another entry of the history, which must stay.
      if (location.search === from) history.replaceState(history.state, "", addressOf(link));
    }, REST_MILLISECONDS);
  };
}
