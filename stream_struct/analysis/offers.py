"""Whether `lenient` or `multiple` would read more of a stream, found by reading it that way."""

from collections.abc import Sequence
from typing import Final

from stream_struct.streaming.channel import ChannelReader
from stream_struct.streaming.reader import Reader

_CHOICES: Final = (["lenient"], ["multiple"], ["lenient", "multiple"])


def find_offers(reader: Reader, chunks: Sequence[bytes]) -> list[str]:
    """Return the fewest options that leave no fault and make a difference, once it is closed."""
    channels = reader.channels.values()
    if not (reader.notes or _has_fault(reader)) and any(one.holds_document for one in channels):
        return []
    rules = {"lenient": reader.rules.lenient, "multiple": reader.rules.multiple}
    for options in _CHOICES:
        if not any(rules[name] for name in options):
            trial = Reader("growing", **rules | dict.fromkeys(options, True))
            trial.read(chunks)
            read = trial.channels.values()
            if not _has_fault(trial) and all(any(_uses(o, c) for c in read) for o in options):
                return options.copy()
    return []


def _has_fault(reader: Reader) -> bool:
    return any(one.fault and not one.withdrawn for one in reader.channels.values())


def _uses(option: str, channel: ChannelReader) -> bool:
    return bool(channel.repairs) if option == "lenient" else len(channel.document.frame() or ()) > 1
