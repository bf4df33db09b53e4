/** @file What Streamlit's own frame does not do: history, the sidebar on a phone, and Escape. */

// Below this width Streamlit lays the sidebar over the page.
const PHONE = "(max-width: 768px)";

/** @type {{choices: number, mistakes: number} | undefined} */
let seen;
/** @type {(name: string, value: unknown) => void} */
let ask;

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement | null} */ (document.querySelector(selector));

/**
 * A download takes the focus out of a dialog, which then does not hear the key.
 * @param {KeyboardEvent} event
 */
function closeDialog(event) {
  if (event.key === "Escape") find('[role=dialog] button[aria-label="Close"]')?.click();
}

// Streamlit reruns on Back, but its query is then indistinguishable from one that the player wrote.
const reportAddress = () => ask("went", { search: location.search });

/**
 * @param {{data: [{choices: number, mistakes: number}],
 *   setTriggerValue: (name: string, value: unknown) => void}} component
 */
export default function render({ data: [counts], setTriggerValue }) {
  ask = setTriggerValue;
  addEventListener("popstate", reportAddress);
  addEventListener("keydown", closeDialog);
  if (seen && counts.choices > seen.choices && matchMedia(PHONE).matches) {
    find('[data-collapsed=false] [data-testid="stSidebarCollapseButton"] button')?.click();
  }
  if (seen && counts.mistakes > seen.mistakes) {
    find(".st-key-schema")?.scrollIntoView({ block: "center" });
  }
  seen = counts;
}
