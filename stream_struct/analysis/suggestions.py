"""Whether `lenient` or `multiple` would read more of a stream, found by reading it that way."""

from collections.abc import Sequence
from typing import Final

from stream_struct.streaming.channel import ChannelReader, Rules
from stream_struct.streaming.reader import Reader

_CHOICES: Final = (["lenient"], ["multiple"], ["lenient", "multiple"])


def suggest_options(reader: Reader, chunks: Sequence[bytes]) -> list[str]:
    """Return the options with which a closed reader would have got further, if there are any.

    They are the fewest that leave no fault. If a fault remains whatever the options, they are all
    those that get past something, so that reading again shows the real obstacle.
    """
    channels = reader.channels.values()
    if not (reader.notes or _has_fault(reader)) and any(one.holds_document for one in channels):
        return []
    rules = {"lenient": reader.rules.lenient, "multiple": reader.rules.multiple}
    furthest: list[str] = []
    for options in _CHOICES:
        if not any(rules[name] for name in options):
            tried = rules | dict.fromkeys(options, True)
            trial = Reader(Rules(lenient=tried["lenient"], multiple=tried["multiple"]))
            trial.read(chunks)
            read = trial.channels.values()
            if all(any(_uses(option, channel) for channel in read) for option in options):
                furthest = options.copy()
                if not _has_fault(trial):
                    break
    return furthest


def _has_fault(reader: Reader) -> bool:
    return any(one.fault and not one.withdrawn for one in reader.channels.values())


def _uses(option: str, channel: ChannelReader) -> bool:
    return bool(channel.repairs) if option == "lenient" else len(channel.document.frame() or ()) > 1
