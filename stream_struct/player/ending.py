"""What the bar under the form says once a stream has ended. `web/main_area/ending.js` draws it."""

from typing import Any, Final

from stream_struct.analysis.timeline import Timeline
from stream_struct.controls import ON_PAGE, USE_LENIENT, USE_MULTIPLE, Wording, reword

_BUTTONS: Final = {
    ("lenient",): "Read leniently",
    ("multiple",): "Read all the documents",
    ("lenient", "multiple"): "Read all the documents, leniently",
}
_PHRASES: Final = {"lenient": USE_LENIENT, "multiple": USE_MULTIPLE}


def describe_ending(timeline: Timeline) -> dict[str, Any]:
    """Return the bar's part of a patch, which `web/types.js` describes as part of `Status`."""
    wording, options = wording_for(timeline), timeline.suggested_options
    notes = timeline.reader.notes if timeline.ending else ()
    return {
        "ending": timeline.ending,
        "caveat": _caveat(timeline) if timeline.ending == "complete" else None,
        "message": timeline.message and reword(timeline.message, wording),
        "notes": [reword(note, wording) for note in notes],
        "repairs": sum(len(channel.reader.repairs) for channel in timeline.channels),
        "fullerReading": {"label": _BUTTONS[*options], "options": options} if options else None,
    }


def wording_for(timeline: Timeline) -> Wording:
    """Return what this stream's messages call each control: the bar's button, if it has one."""
    if timeline.only:  # `write_form` has no buttons, so its messages keep naming its arguments
        return {}
    options = timeline.suggested_options
    return {**ON_PAGE, **{_PHRASES[name]: f"press “{_BUTTONS[*options]}”" for name in options}}


def _caveat(timeline: Timeline) -> str | None:
    """Say why a stream that is complete must still not look like a success, if it must not."""
    answers = [channel for channel in timeline.channels if channel.reader.holds_document]
    if not answers:
        return "it holds no JSON"
    if any(channel.trace.problems for channel in answers):
        return "the answer does not fit its schema"
    if "multiple" in timeline.suggested_options:
        return "it holds more documents"
    return None
