"""Run a stream to its end, and cut input in several ways."""

import asyncio
import random
from itertools import pairwise

from stream_struct import StreamStructError


def run(stream):
    """Return what a stream yields, and the library's error that ends it or `None`."""
    results = []
    try:
        for result in stream:
            results.append(result)
    except StreamStructError as error:
        return results, error
    return results, None


def cut(whole, places):
    return [whole[a:b] for a, b in pairwise([0, *sorted(places), len(whole)])]


def chunkings(whole):
    """Text or bytes whole, one unit at a time, and at two seeded sets of random places."""
    places = range(len(whole))
    generator = random.Random(len(whole))
    return [
        [whole],
        cut(whole, places[1:]),
        *(cut(whole, generator.sample(places, len(whole) // size)) for size in (5, 60)),
    ]


async def arriving(items):
    for item in items:
        await asyncio.sleep(0)
        yield item


async def run_async(stream):
    results = []
    try:
        async for result in stream:
            results.append(result)
    except StreamStructError as error:
        return results, error
    return results, None
