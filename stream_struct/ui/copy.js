/** @file A button that copies a text. */

/** @param {{data: [label: string, text: string], parentElement: HTMLElement}} component */
export default function render({ data: [label, text], parentElement }) {
  const button = /** @type {HTMLButtonElement} */ (parentElement.querySelector("button"));
  button.textContent = label;
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      // Browsers keep the clipboard from pages that are not served over HTTPS.
      button.textContent = "Select the text to copy it";
    }
  };
}
