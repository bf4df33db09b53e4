"""Small documents on which partial parsers go wrong, each named for its trap."""

from typing import Final

from stream_struct.errors import SourceError

HARD: Final = "hard:"
"""Put before a document's name, it opens that document wherever a FILE goes."""

HARD_DOCUMENTS: Final = {
    "growing-number": '{"total": 42, "tip": 7}',
    "negative-number": '{"low": -12, "high": -3}',
    "decimal-point": '{"price": 3.25, "tax": 0.5}',
    "exponent": '{"far": 2e3, "near": 1.5E-2, "big": 4e+2}',
    "number-elements": "[10, -2.5, 0, 300]",
    "literals": '{"on": true, "off": false, "note": null, "end": "."}',
    "literal-elements": "[true, 1, false, 0, null, true]",
    "growing-string": '{"dish": "Lemon pasta", "tags": ["quick", ""], "by": "Ada"}',
    "short-escapes": r'{"text": "a\nb\tc\/d", "end": "."}',
    "escaped-quote": r'{"said": "a \"b\", \"c", "end": "."}',
    "escaped-backslash": r'{"dir": "C:\\", "raw": "\\u00e9\\\"", "end": "."}',
    "unicode-escape": r'{"place": "caf\u00e9 \u4E2D", "end": "."}',
    "surrogate-pair": r'{"mood": "ok \ud83d\ude00!", "end": "."}',
    "raw-unicode": '{"mood": "é 中 😀!", "end": "."}',
    "brackets-in-string": '{"open": "{[", "close": "]}", "end": "."}',
    "punctuation-in-string": '{"list": "a, b: c,", "end": "."}',
    "values-in-string": '{"code": "v1.5e-3 true null 42", "end": "."}',
    "empty-object": "{}",
    "empty-array": "[]",
    "empty-containers": '{"a": {}, "b": [], "c": [[], {}], "end": "."}',
    "nested-containers": '{"a": [{"b": ["x", ["y"]]}, {"c": {"d": "z"}}], "end": "."}',
    "nested-objects": '{"to": {"home": {"city": "Oslo", "zip": "N"}, "by": "air"}, "end": "."}',
    "array-of-objects": '[{"id": 1, "ok": true}, {"id": 22, "ok": false}, {"id": 3}]',
    "similar-keys": '{"a": "x", "ab": "y", "abc": "z"}',
    "awkward-keys": r'{"": "w", "a/b~": "x", "q\"{:": "y", "\u00e9": "z", "7": "."}',
    "repeated-key": '{"size": "S", "size": "M", "to": "Ada", "end": "."}',
    "whitespace": '{\n  "a" : [ 1 ,\t2 ] ,\r\n  "b" : " x "\n}',
    "no-whitespace": '{"a":1,"b":[true,"x"],"c":{"d":null},"e":2}',
}


def hard_document(name: str) -> str:
    """Return the text of the document with this name."""
    if name not in HARD_DOCUMENTS:
        names = ", ".join(HARD_DOCUMENTS)
        raise SourceError(f"There is no hard document called {name!r}. They are {names}.")
    return HARD_DOCUMENTS[name]
