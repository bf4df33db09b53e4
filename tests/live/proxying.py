"""A proxy in this process, in front of a server of the test's own."""

from contextlib import contextmanager
from dataclasses import dataclass

from stream_struct.files.run_folder import RunFolder
from stream_struct.live.loopback import LoopbackServer, local_only
from stream_struct.live.proxy import Proxy, read_upstream
from tests.live.servers import wait_until


@dataclass
class Proxied:
    """`news` holds each file that was saved, or why it was not."""

    url: str
    proxy: Proxy
    news: list


@contextmanager
def proxying(upstream, folder):
    news = []
    proxy = Proxy(read_upstream(upstream), RunFolder(folder), news.append)
    with LoopbackServer(local_only(proxy), 0, finishes_responses=True).running() as url:
        yield Proxied(url, proxy, news)
        wait_until(lambda: not proxy.open_requests)
