/** @file Holds a run of a form's patches, and announces it now and whenever a form is mounted. */

/** @param {{data: [object]}} component */
export default function render({ data: [run] }) {
  const announce = () => dispatchEvent(new CustomEvent("stream-struct-form-run", { detail: run }));
  announce();
  addEventListener("stream-struct-form-mounted", announce);
  return () => removeEventListener("stream-struct-form-mounted", announce);
}
