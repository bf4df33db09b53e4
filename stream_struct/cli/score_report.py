"""One policy's scores and flickers on every document of a stream, as `inspect` prints them."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from stream_struct.analysis.scores import Unit, score
from stream_struct.analysis.timeline import Timeline
from stream_struct.parsing.machine import Policy

Report = list[dict[str, Any]]


def score_report(timeline: Timeline, policy: Policy, unit: Unit) -> Report:
    """Score each channel that has a document."""
    return [
        {"channel": channel.number, "policy": policy, "counted_per": unit}
        | asdict(score(channel, policy, unit))
        for channel in timeline.channels
        if channel.length
    ]


def report_lines(report: Report) -> Iterator[str]:
    """Yield a line for each channel's score, and under it one for each flicker."""
    for entry in report:
        first = entry["first_position"]
        yield (
            f"Channel {entry['channel']} under {entry['policy']}, per {entry['counted_per']}: "
            f"{'no field' if first is None else f'first field at {first}'}, "
            f"{entry['wrong']} wrong, {entry['taken_back']} taken back"
        )
        for flicker in entry["flickers"]:
            path = " ".join(flicker["path"].splitlines()) or "value"
            yield (
                f"  {path} at {flicker['position']}: {flicker['before']} -> "
                f"{flicker['after'] or 'nothing'} ({flicker['avoided_by']} avoids it)"
            )
