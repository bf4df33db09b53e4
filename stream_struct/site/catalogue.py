"""A site's recordings and tours, each as a file of data that the page fetches when it is chosen.

Such a file holds what an exported page would. `player/web/site/catalogue.js` reads them.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from stream_struct.analysis.foreign import OtherParser
from stream_struct.files.bundled import load_bundled
from stream_struct.files.labels import stream_labels
from stream_struct.files.recording import Recording
from stream_struct.player.export import file_stem, page_contents, unused_name
from stream_struct.player.links import BUNDLED_TOURS
from stream_struct.player.scene import InitialState, Playable
from stream_struct.player.settings import measure
from stream_struct.player.topics import RECORDINGS_BY_TOPIC
from stream_struct.player.tour import Tour
from stream_struct.player.tour_file import TourFile
from stream_struct.site.folder import hashed_name


@dataclass(slots=True)
class Catalogue:
    """`groups` and `tours` are the sidebar's lists, and name the `files`.

    `first` is the stream that link cards picture, and `opening` the query of the first screen.
    `title` is that of the user's own stream or tour, if the site opens on one.
    """

    first: Playable
    opening: dict[str, str]
    title: str | None
    groups: list[dict[str, Any]] = field(default_factory=list)
    tours: list[dict[str, Any]] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)


def build_catalogue(
    recordings: Sequence[Recording],
    reading: Mapping[str, Any],
    lessons: str | None,
    parsers: Sequence[OtherParser] = (),
) -> Catalogue:
    """Measure a FILE's `recordings` and the tour `lessons`. With no FILE, add the bundled ones.

    As in the app, the site opens on the FILE, or else on the tour that was named.
    """
    sources = dict.fromkeys(filter(None, [lessons, *(() if recordings else BUNDLED_TOURS)]))
    tours = {source: TourFile(source, parsers).read() for source in sources}
    groups = {"Recordings": _named(recordings)} if recordings else _bundled_groups()
    measured = {
        name: measure(recording, reading, parsers)
        for group in groups.values()
        for name, recording in group.items()
    }
    name, first = next(iter(measured.items()))
    if lessons and not recordings:
        own = tours[lessons]
        # A lesson of words alone has nothing to picture, and a question's stream shows its answer.
        shown = (one.playable for one in own.lessons if one.source and not one.question)
        catalogue = Catalogue(next(shown, first), {"lesson": "1"}, own.title)
    else:
        title = first.recording.title if recordings else None
        catalogue = Catalogue(first, {"recording": name}, title)

    # The titles of one file's streams differ only in a number.
    labels = dict(zip(measured, stream_labels(recordings), strict=True)) if recordings[1:] else {}

    def entry(name: str) -> dict[str, Any]:
        playable = replace(measured[name], link={"recording": name})
        file = _add_file(catalogue, name, playable, InitialState(None, dict(reading)), None)
        title, label = playable.recording.title, labels.get(name)
        return {"name": name, "title": title, "label": label, "file": file}

    for heading, group in groups.items():
        catalogue.groups.append({"heading": heading, "recordings": [*map(entry, group)]})
    for source, tour in tours.items():
        # A link names every tour but the first.
        link = {"tour": source} if catalogue.tours else {}
        file = _add_file(catalogue, "lessons", None, tour.lessons[0].initial, tour)
        titles = [lesson.title for lesson in tour.lessons]
        name = source if source in BUNDLED_TOURS else ""
        catalogue.tours.append(
            {"name": name, "title": tour.title, "lessons": titles, "link": link, "file": file}
        )
    return catalogue


def _bundled_groups() -> dict[str, dict[str, Recording]]:
    return {
        heading: {name: load_bundled(name) for name in names}
        for heading, names in RECORDINGS_BY_TOPIC.items()
    }


def _named(recordings: Sequence[Recording]) -> dict[str, Recording]:
    named: dict[str, Recording] = {}
    for recording in recordings:
        named[unused_name(file_stem(recording.title), named)] = recording
    return named


def _add_file(
    catalogue: Catalogue,
    stem: str,
    playable: Playable | None,
    initial: InitialState,
    tour: Tour | None,
) -> str:
    """Add the data of a recording or a tour, and return the file's name."""
    contents = page_contents(playable, initial, tour, with_recordings=True)
    for stream in contents["streams"]:
        # A scene's ids are random, and would give an unchanged file a new name in each build.
        scene = stream["scene"]
        shown = json.dumps([scene["patch"], scene["about"]]).encode()
        scene["id"] = hashlib.sha256(shown).hexdigest()
        scene["initial"]["id"] = ""
    data = json.dumps(contents, separators=(",", ":")).encode()
    # Hosts disagree on how to spell other letters in the name of a file.
    name = hashed_name(f"data/{stem if stem.isascii() else 'stream'}.json", data)
    catalogue.files[name] = data
    return name
