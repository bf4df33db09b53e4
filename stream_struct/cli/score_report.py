"""The scores and flickers of some ways on every document of a stream, as `inspect` prints them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from stream_struct.analysis.channel import ChannelTimeline
from stream_struct.analysis.scores import Unit, score

Report = list[dict[str, Any]]


def score_report(channels: Iterable[ChannelTimeline], names: Sequence[str], unit: Unit) -> Report:
    """Score each way on each document that it has frames of. `policy` is the way's name."""
    return [
        {
            "channel": channel.number,
            "policy": name,
            "counted_per": way.given_per if unit == "character" else unit,
        }
        | asdict(score(channel, name, unit))
        | {"sampled": way.sampled, "warning": way.warning or None}
        for channel in channels
        for name in names
        if channel.length and (way := channel.ways.get(name))
    ]


def report_lines(report: Report) -> Iterator[str]:
    """Yield a line for each score, and under it one for each flicker."""
    for entry in report:
        first = _when(entry["first_position"], entry["first_length"])
        yield (
            f"Channel {entry['channel']} under {entry['policy']}, per {entry['counted_per']}"
            f"{', sampled' if entry['sampled'] else ''}: "
            f"{'no field' if entry['first_position'] is None else f'first field {first}'}, "
            f"{entry['wrong']} wrong, {entry['taken_back']} taken back"
        )
        if entry["warning"]:
            yield f"  Warning: {entry['warning']}"
        for flicker in entry["flickers"]:
            path = " ".join(flicker["path"].splitlines()) or "value"
            yield (
                f"  {path} {_when(flicker['position'], flicker['length'])}: {flicker['before']} -> "
                f"{flicker['after'] or 'nothing'} ({flicker['avoided_by']} avoids it)"
            )


def _when(position: int | None, length: int | None) -> str:
    """Count the whole stream, as a link does, and also the document, as the figure does."""
    return f"at {position}" + ("" if length == position else f" ({length} in the document)")
