"""Shots as a looping GIF, in which a frame holds only the pixels that changed."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Final

from PIL import GifImagePlugin, Image, ImageChops

from stream_struct.player.animation.camera import Shot

FRAME_RATE: Final = 25  # a GIF counts in hundredths of a second

_UNCHANGED: Final = 255  # the palette's transparent entry
_LEAVE_IN_PLACE: Final = 1  # the disposal method that lets the next frame draw over this one
_TRAILER: Final = b";"


def encode_gif(shots: Sequence[Shot]) -> bytes:
    """Write the file a frame at a time. `Image.save` would hold every frame, whole, in memory."""
    header, _ = GifImagePlugin.getheader(Image.new("P", shots[0].size), info={"loop": 0})
    return b"".join([*header, *_frames(shots), _TRAILER])


def _frames(shots: Sequence[Shot]) -> Iterator[bytes]:
    before = None
    for shot in shots:
        image = shot.image()
        changed = _changed(before, image)
        box = changed.getbbox() or (0, 0, 1, 1)
        yield from GifImagePlugin.getdata(
            _indexed(image.crop(box), changed.crop(box)),
            box[:2],
            duration=shot.frames * 1000 // FRAME_RATE,
            disposal=_LEAVE_IN_PLACE,
            transparency=_UNCHANGED,
            include_color_table=True,
        )
        before = image


def _changed(before: Image.Image | None, image: Image.Image) -> Image.Image:
    """Return a mask of the pixels that differ."""
    if before is None:
        return Image.new("L", image.size, 255)
    difference = reduce(ImageChops.lighter, ImageChops.difference(before, image).split())
    return difference.point(lambda level: 255 if level else 0)


def _indexed(image: Image.Image, changed: Image.Image) -> Image.Image:
    """Spend a palette on the changed pixels alone, which are mostly few enough to keep exactly."""
    alone = Image.composite(image, Image.new("RGB", image.size, "white"), changed)
    indexed = alone.quantize(_UNCHANGED, Image.Quantize.MEDIANCUT)
    indexed.putpalette(bytes(indexed.getpalette() or ()).ljust(3 * 256, b"\0"))
    indexed.paste(_UNCHANGED, mask=ImageChops.invert(changed))
    return indexed
