/** @file Imports modules that are held as text, since a component or an export is a single file. */

/**
 * @param {Record<string, string>} sources Each module's text, by file name.
 * @param {string} entry
 * @returns {Promise<any>}
 */
export function load(sources, entry) {
  /** @type {Record<string, string>} */
  const urls = {};
  /**
   * @param {string} name
   * @returns {string}
   */
  function urlOf(name) {
    if (!urls[name]) {
      const text = sources[name].replace(
        / from "\.\/(.+)";$/gm,
        (_, file) => ` from "${urlOf(file)}";`,
      );
      urls[name] = URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
    }
    return urls[name];
  }
  return import(urlOf(entry));
}
