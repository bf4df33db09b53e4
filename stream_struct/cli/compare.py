"""`--compare`: the only place where a user's code or file of frames is named."""

from typing import TYPE_CHECKING, Final

import click

if TYPE_CHECKING:
    from stream_struct.analysis.foreign import OtherParser


def _load(_: click.Context, __: click.Parameter, ways: tuple[str, ...]) -> "list[OtherParser]":
    if not ways:
        return []
    from stream_struct.analysis.parsers import load_parsers

    return load_parsers(ways)


compare_option: Final = click.option(
    "--compare",
    "parsers",
    multiple=True,
    metavar="WAY",
    callback=_load,
    help="Add a parser: jiter, json-repair, partial-json-parser, langchain, module:function, "
    "file.py:function or a .jsonl file of frames. May be repeated.",
)
