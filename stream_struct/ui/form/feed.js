/** @file Holds a run of a form's patches, and offers it now and whenever a form is mounted. */

/** @param {{data: [object]}} component */
export default function render({ data: [run] }) {
  const offer = () => dispatchEvent(new CustomEvent("stream-struct-form-run", { detail: run }));
  offer();
  addEventListener("stream-struct-form-mounted", offer);
  return () => removeEventListener("stream-struct-form-mounted", offer);
}
