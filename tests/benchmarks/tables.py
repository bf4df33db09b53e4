"""Markdown tables whose cells may be held to a target."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Verdict:
    """A figure beside its target."""

    value: float
    target: str
    met: bool

    def __str__(self):
        return f"{figure(self.value)} ({self.target}: {'met' if self.met else '**missed**'})"


def at_least(value, target):
    return Verdict(value, f"≥ {target:g}", value >= target)


def at_most(value, target):
    return Verdict(value, f"≤ {target:g}", value <= target)


@dataclass(frozen=True)
class Table:
    """A cell is text, a count, a measured float or a `Verdict`."""

    title: str
    header: list
    rows: list

    def __str__(self):
        rows = [self.header, ["---"] * len(self.header), *self.rows]
        lines = [f"| {' | '.join(map(_cell, row))} |" for row in rows]
        return "\n".join([f"**{self.title}**", "", *lines])


def figure(value):
    """Round to what a benchmark can tell apart."""
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def _cell(cell):
    if isinstance(cell, float):
        return figure(cell)
    return f"{cell:,}" if isinstance(cell, int) else str(cell)
