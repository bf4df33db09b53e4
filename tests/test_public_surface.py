"""Programs rely on what `fixtures/public-surface.txt` lists. Add to it; never change a line."""

import inspect
import re

import click

import stream_struct
from stream_struct import aio, notebook, streamlit, testing
from stream_struct.cli import main
from tests.support import ROOT


def signature(function):
    """Write out the names, kinds and defaults, which are what a caller depends on."""
    parameters = inspect.signature(function).parameters.values()
    bare = [one.replace(annotation=one.empty) for one in parameters if one.name != "self"]
    return inspect.Signature(bare)


def describe(name, thing):
    if not inspect.isclass(thing):
        yield f"{name}{signature(thing)}" if inspect.isfunction(thing) else f"{name} = {thing}"
        return
    bases = ", ".join(base.__name__ for base in thing.__bases__)
    yield f"{name}{signature(thing.__init__)} extends {bases}"
    for member, value in vars(thing).items():
        if not member.startswith("_") and inspect.isfunction(value):
            yield f"{name}.{member}{signature(value)}"
        elif isinstance(value, property):
            yield f"{name}.{member}"


def surface():
    for module in (stream_struct, aio, streamlit, notebook, testing):
        for name in sorted(module.__all__):
            yield from describe(f"{module.__name__}.{name}", getattr(module, name))
    for name, command in main.commands.items():
        for parameter in command.params:
            is_option = isinstance(parameter, click.Option)
            spelling = " ".join(parameter.opts) if is_option else parameter.name.upper()
            yield f"stream-struct {name} {spelling}"


def keeps(current, released):
    """Say whether a line is the released one, but for optional parameters at its end."""
    start, bracket, end = released.rpartition(")")
    added = r"(?:(?:, )?(?:\*|\w+=(?:\(\)|[^,()]+)))*" if bracket else ""
    return re.fullmatch(re.escape(start) + added + re.escape(bracket + end), current)


LISTED = (ROOT / "tests" / "fixtures" / "public-surface.txt").read_text("utf-8").splitlines()


def test_every_released_name_signature_and_flag_is_kept():
    current = list(surface())
    assert [old for old in LISTED if not any(keeps(new, old) for new in current)] == []


def test_nothing_becomes_public_without_being_listed():
    assert [line for line in surface() if line not in LISTED] == []
