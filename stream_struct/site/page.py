"""A whole site as files: its one page, and everything that the page may ask for."""

import html
from dataclasses import dataclass
from importlib import metadata
from typing import Final
from urllib.parse import urljoin

from stream_struct.engine.files import Engine
from stream_struct.files.limits import MAX_BYTES
from stream_struct.player.animation import still_png
from stream_struct.player.animation.camera import Look
from stream_struct.player.assets import gzipped_plotly, player_file
from stream_struct.player.export import link_rules
from stream_struct.player.html_page import assemble_page
from stream_struct.player.paste import KINDS_OF_INPUT
from stream_struct.player.scene import InitialState, Playable
from stream_struct.site.catalogue import Catalogue
from stream_struct.site.folder import INDEX, hashed_name

DEFAULT_TITLE: Final = "Watch JSON stream"
DEFAULT_DESCRIPTION: Final = (
    "Watch a model's JSON fill a form as it streams. Paste your own stream or write a parser, "
    "with nothing to install."
)

_PREVIEW_SIZE: Final = (1200, 630)  # what link cards are made for
# The browser itself then refuses any request to another host. The engine's workers inherit this.
_CONTENT_POLICY: Final = (
    "default-src 'none'; script-src 'self' 'unsafe-inline' 'wasm-unsafe-eval' blob: data:; "
    "worker-src blob: data:; connect-src 'self'; style-src 'unsafe-inline'; img-src data:; "
    "base-uri 'none'; form-action 'none'"
)
_ICON: Final = (
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E"
    "%3Cpath d='M1 14h4v-4h4V6h3V2h3' fill='none' stroke='%238b63ea' stroke-width='2.4'/%3E"
    "%3C/svg%3E"
)


@dataclass(frozen=True, slots=True)
class LinkCard:
    """What a chat or a search engine shows for the site. `url` is where it will be published."""

    title: str
    description: str
    preview: bytes | None
    url: str | None


def preview_png(playable: Playable) -> bytes:
    """Return a picture of a stream that is well under way. This needs a browser."""
    return still_png(playable, InitialState(playable.timeline.size * 3 // 4), Look(_PREVIEW_SIZE))


def site_files(catalogue: Catalogue, engine: Engine, card: LinkCard) -> dict[str, bytes]:
    """Return each file by its path in the folder. Only the page's name has no hash in it."""
    files = dict(catalogue.files)

    def add(name: str, content: bytes) -> str:
        name = hashed_name(name, content)
        files[name] = content
        return name

    licences = {name: text for name, text in engine.files.items() if name.startswith("licences/")}
    files |= {f"engine/{name}": data for name, data in engine.files.items() if name not in licences}
    site = {
        "opening": catalogue.opening,
        "groups": catalogue.groups,
        "tours": catalogue.tours,
        "kindsOfInput": list(KINDS_OF_INPUT.items()),
        "mostBytes": MAX_BYTES,
        "engine": f"engine/{engine.manifest}",
        "licences": add("licences.txt", _all_licences(licences)),
        **link_rules(),
    }
    # Compressed here, since a host may not. Some would unpack a file named `.gz` on the way.
    plotly = add("plotly.bin", gzipped_plotly())
    preview = add("preview.png", card.preview) if card.preview else None
    page = assemble_page(
        card.title,
        "site.js",
        site,
        plotly=f'<script type="application/gzip" id="plotly" data-file="{plotly}"></script>',
        policy=_CONTENT_POLICY,
        head=f"{_card_tags(card, preview)}\n<style>\n{player_file('site.css')}</style>",
    )
    return files | {INDEX: page.encode(errors="replace")}


def _card_tags(card: LinkCard, preview: str | None) -> str:
    base = f"{card.url.removesuffix(INDEX).rstrip('/')}/" if card.url else None
    tags = {
        "description": card.description,
        "og:type": "website",
        "og:title": card.title,
        "og:description": card.description,
        "og:url": base,
        "og:image": preview and urljoin(base or "", preview),
        "twitter:card": preview and "summary_large_image",
    }
    metas = [
        f'<meta {"property" if key.startswith("og:") else "name"}="{key}" '
        f'content="{html.escape(content)}">'
        for key, content in tags.items()
        if content
    ]
    return "\n".join([*metas, f'<link rel="icon" href="{_ICON}">'])


def _all_licences(of_the_engine: dict[str, bytes]) -> bytes:
    """Join the licences into one text. Its byte order mark tells a browser that it is UTF-8."""
    texts = {name: _installed_licence(name) for name in ("stream-struct", "plotly")}
    for path, text in of_the_engine.items():
        texts[path.removeprefix("licences/").removesuffix(".txt")] = text.decode()
    sections = (f"{name}\n{'=' * len(name)}\n\n{text.strip()}\n" for name, text in texts.items())
    return "\n\n".join(sections).encode("utf-8-sig")


def _installed_licence(package: str) -> str:
    found = metadata.distribution(package)
    names = found.metadata.get_all("License-File") or []
    return "\n".join(found.read_text(f"licenses/{name}") or "" for name in names)
