/** @file What Streamlit's own frame does not do: the sidebar on a phone, an error in view, and Escape. */

// Below this width Streamlit lays the sidebar over the page.
const PHONE = "(max-width: 768px)";

/** @type {{choices: number, mistakes: number} | undefined} */
let seen;

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement | null} */ (document.querySelector(selector));

/**
 * A download takes the focus out of a dialog, which then does not hear the key.
 * @param {KeyboardEvent} event
 */
function closeDialog(event) {
  if (event.key === "Escape") find('[role=dialog] button[aria-label="Close"]')?.click();
}

/** @param {{data: [{choices: number, mistakes: number}]}} component */
export default function render({ data: [counts] }) {
  addEventListener("keydown", closeDialog);
  if (seen && counts.choices > seen.choices && matchMedia(PHONE).matches) {
    find('[data-collapsed=false] [data-testid="stSidebarCollapseButton"] button')?.click();
  }
  if (seen && counts.mistakes > seen.mistakes) {
    find(".st-key-schema")?.scrollIntoView({ block: "center" });
  }
  seen = counts;
}
