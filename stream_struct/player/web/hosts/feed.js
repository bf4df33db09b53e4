/**
 * @file A tiny component that hands a live stream's new patches to the player.
 *
 * It alone is re-run on each tick. Streamlit drops ticks under load, so patches are numbered and
 * the player asks again from a gap.
 */

/** @param {{data: [object], setTriggerValue: (name: string, value: unknown) => void}} component */
export default function render({ data: [message], setTriggerValue }) {
  /** @param {number} due */
  const onGap = (due) => setTriggerValue("resend", due);
  window.dispatchEvent(new CustomEvent("stream-struct-patches", { detail: { ...message, onGap } }));
}
