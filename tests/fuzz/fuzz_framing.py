"""Fuzz the event-stream decoder and the other framings: the cuts must not matter.

python -m tests.fuzz.fuzz_framing -max_total_time=180
"""

import sys

import atheris

with atheris.instrument_imports(include=["stream_struct"]):
    from stream_struct import StreamStructError, read_stream, sse_data, sse_json
    from stream_struct.wire.payloads import BOM

# A byte from here up stands for a token, which spares the fuzzer from spelling it.
FIRST_TOKEN = 0xF0
TOKENS = (
    b"data: ", b"event: ", b"error", b"ping", b"\n\n", b"\r\n", b"[DONE]", BOM, b'{"error":',
    b'{"choices":[{"delta":{"content":"[1"}}]}', b'{"type":"message_stop"}', b'"x"', b"null",
    b"[" * 500, b"9" * 2200, "🚀".encode(),
)  # fmt: skip


def outcome(stream, chunks):
    results = []
    try:
        results.extend(stream(chunks))
    except StreamStructError as error:
        results.append(error)
    return repr(results)


def check(data):
    if not data:
        return
    body = b"".join(TOKENS[b - FIRST_TOKEN] if b >= FIRST_TOKEN else bytes([b]) for b in data[1:])
    step = (data[0] % 8 + 1) * (1 + len(body) // 500)
    chunks = [body[start : start + step] for start in range(0, len(body), step)]
    for stream in (sse_data, sse_json, read_stream):
        assert outcome(stream, chunks) == outcome(stream, [body])


if __name__ == "__main__":
    atheris.Setup([sys.argv[0], "-max_len=64", "-len_control=10", *sys.argv[1:]], check)
    atheris.Fuzz()
