"""The server under the proxy and the replay."""

import socket

from stream_struct.live.loopback import listen


def test_a_connection_sends_a_small_chunk_without_waiting_for_more():
    with listen(0) as listener, socket.create_connection(listener.getsockname()):
        connection, _ = listener.accept()
        with connection:
            assert connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
