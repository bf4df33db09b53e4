/** @file A component that saves the figure as an image. The browser draws it, so a host needs no Chrome. */

/** @param {{data: {figure: any, name: string}, parentElement: HTMLElement}} component */
export default function render({ data: { figure, name }, parentElement }) {
  const { width, height } = figure.layout;
  for (const button of parentElement.querySelectorAll("button")) {
    const format = button.value;
    const options = { format, width, height, filename: name, scale: format === "png" ? 2 : 1 };
    button.onclick = () => window.Plotly.downloadImage(structuredClone(figure), options);
  }
  const preview = async () => {
    const options = { format: "svg", width, height };
    const url = await window.Plotly.toImage(structuredClone(figure), options);
    parentElement.querySelector("img")?.setAttribute("src", url);
  };
  if (window.Plotly) preview();
  else document.getElementById("ss-plotly")?.addEventListener("load", preview);
}
