/** @file Starts an exported page or a site: inflates the player, and runs Plotly from wherever it is. */

/** @param {string} id */
const part = (id) => /** @type {HTMLScriptElement} */ (document.getElementById(id));

/** @param {string} base64 */
function decode(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

/** @param {string} file */
async function download(file) {
  const response = await fetch(file).catch(() => null);
  if (!response?.ok) throw new Error("Plotly did not arrive. Reload the page.");
  return response.blob();
}

/**
 * Return an address for the compressed script that an element holds, or names in `data-file`.
 * @param {HTMLScriptElement} packed
 */
async function inflate(packed) {
  const { file } = packed.dataset;
  const stream = (file ? await download(file) : new Blob([decode(packed.text)])).stream();
  const headers = { "Content-Type": "text/javascript;charset=utf-8" };
  const script = new Response(stream.pipeThrough(new DecompressionStream("gzip")), { headers });
  return URL.createObjectURL(await script.blob());
}

/** @param {HTMLScriptElement} source */
async function runPlotly(source) {
  const { src, integrity } = source;
  const script = Object.assign(
    document.createElement("script"),
    src ? { integrity, crossOrigin: "anonymous", src } : { src: await inflate(source) },
  );
  await new Promise((resolve, reject) => {
    const reason = src
      ? `Plotly could not be fetched from ${new URL(src).host}. Go online and reload, or export without --plotly cdn.`
      : "This page may not run the Plotly that it holds.";
    script.onload = resolve;
    script.onerror = () => reject(new Error(reason));
    document.head.append(script);
  });
}

const player = inflate(part("player"));
const plotly = runPlotly(part("plotly"));
plotly.catch(() => {}); // the chart reports it, but may not be there yet
(await import(await player)).default(JSON.parse(part("data").text), plotly);

export {};
