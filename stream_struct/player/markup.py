"""A lesson's Markdown as a tree of elements, which the page builds without parsing any HTML.

Only paragraphs, lists, code and http(s) links are Markdown here. A lesson about JSON is full of
`*`, `_`, `<`, `&` and backslashes, and they all stand for themselves.
"""

import re
from collections.abc import Iterator
from inspect import cleandoc
from typing import Any, Final

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from stream_struct.player.tour import Markup

_ATTRIBUTES: Final = ("href", "start")


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802 (the library's name)
        return url.lower().startswith(("http://", "https://"))


def read_markup(text: str) -> Markup:
    """Return the blocks of a text.

    >>> read_markup("Use `a*b*c`, or <b>.")
    [{'tag': 'p', 'children': ['Use ', {'tag': 'code', 'children': ['a*b*c']}, ', or <b>.']}]
    """
    source = cleandoc(text)
    markdown = _Markdown("zero").enable(["backticks", "link", "list", "fence"])
    nodes = list(SyntaxTreeNode(markdown.parse(source)).walk(include_self=False))
    # A wrapped line of a sentence may happen to begin with "- ", "1. " or three backticks.
    if not any(node.type.endswith("_list") and len(node.children) > 1 for node in nodes):
        markdown.disable("list")
    if not all(_is_closed(node) for node in nodes if node.type == "fence"):
        markdown.disable("fence")
    return list(_children(SyntaxTreeNode(markdown.parse(source))))


def _is_closed(fence: SyntaxTreeNode) -> bool:
    """Whether the fence takes up two more lines than the code in it."""
    first, end = fence.map or (0, 0)
    return end - first == len(fence.content.splitlines()) + 2


def _children(parent: SyntaxTreeNode) -> Iterator[str | dict[str, Any]]:
    for node in parent.children:
        match node.type:
            case "inline":
                yield from _children(node)
            case "text":
                yield _one_line(node.content)
            case "code_inline":
                yield {"tag": "code", "children": [_one_line(node.content)]}
            case "fence":
                yield {"tag": "pre", "children": [node.content.rstrip("\n")]}
            case _:
                kept = {name: value for name, value in node.attrs.items() if name in _ATTRIBUTES}
                element: dict[str, Any] = {"tag": node.tag, "children": list(_children(node))}
                yield element | kept


def _one_line(text: str) -> str:
    return re.sub(r"\s+", " ", text)
