/** @file The form alone as a Streamlit component, for `write_form`. */

import { mountForm } from "./form_alone.js";

/** @import { Policy } from "../types.js" */

/** @type {WeakMap<Element, () => void>} */
const mounted = new WeakMap();

/**
 * Runs of patches come in any order, and more than once. Each patch is applied once, in its turn.
 * @param {HTMLElement} parent
 * @param {{id: string, policy: Policy, patch: string}} opening
 */
function mount(parent, { id, policy, patch }) {
  const form = mountForm(parent, { policy });
  form.apply(patch);
  /** @type {string[]} */
  const patches = [];
  let applied = 0;
  /** @param {Event} event */
  const onRun = (event) => {
    const run = /** @type {CustomEvent} */ (event).detail;
    if (run.id !== id) return;
    for (const [index, one] of run.patches.entries()) patches[run.first + index] = one;
    while (applied in patches) form.apply(patches[applied++]);
  };
  addEventListener("stream-struct-form-run", onRun);
  dispatchEvent(new Event("stream-struct-form-mounted"));
  return () => {
    removeEventListener("stream-struct-form-run", onRun);
    mounted.delete(parent);
    form.dispose();
  };
}

/**
 * Streamlit calls this again on each change of theme.
 * @param {{data: [{id: string, policy: Policy, patch: string}], parentElement: HTMLElement}} component
 */
export default function render({ data: [opening], parentElement }) {
  const unmount = mounted.get(parentElement) ?? mount(parentElement, opening);
  mounted.set(parentElement, unmount);
  return unmount;
}
