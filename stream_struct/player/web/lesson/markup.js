/** @file Builds the elements of a lesson's words. `player/markup.py` has read their Markdown. */

/** @typedef {string | {tag: string, children: Markup[], href?: string, start?: number}} Markup */

/**
 * @param {Markup[]} nodes
 * @returns {(Node | string)[]}
 */
export function buildMarkup(nodes) {
  return nodes.map((node) => {
    if (typeof node === "string") return node;
    const { tag, children, href, start } = node;
    const element = document.createElement(tag);
    if (href) Object.assign(element, { href, target: "_blank", rel: "noreferrer" });
    if (start !== undefined) Object.assign(element, { start });
    element.append(...buildMarkup(children));
    return element;
  });
}
