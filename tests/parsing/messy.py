"""Write a value with the habits of models, noting each repair that reading it must report."""

import json
import re

from stream_struct import Repair
from stream_struct.parsing.pointers import pointer_step

JSON5_HABITS = frozenset({"trailing-comma", "comment", "single-quotes", "bare-key"})
TEXT_HABITS = JSON5_HABITS | {"missing-comma", "python-literal", "bad-escape", "inner-quote"}

_BARE_KEY = re.compile(r"[A-Za-z_$][A-Za-z0-9_$]*")
_COMMENTS = ('// a "note", [1]\n', "/* {it's} * / */", "/**/", "# so\r\n")


def write(value, rng, habits, *, rate=0.5, comments=_COMMENTS):
    """Return the text and its repairs, in the order of their offsets."""
    writer = _Writer(rng, habits, rate, comments)
    writer.value(value, "")
    return writer.text, writer.repairs


class _Writer:
    def __init__(self, rng, habits, rate, comments):
        self.text, self.repairs = "", []
        self._rng, self._habits, self._rate, self._comments = rng, habits, rate, comments

    def value(self, value, path):
        if isinstance(value, dict | list):
            self._container(value, path)
        elif isinstance(value, str):
            self._string(value, path)
        elif (value is None or isinstance(value, bool)) and self._strays("python-literal", path):
            self.text += repr(value)
        else:
            self.text += json.dumps(value)

    def _strays(self, habit, path):
        """Decide whether to have the habit at this point."""
        if strays := habit in self._habits and self._rng.random() < self._rate:
            self.repairs.append(Repair(habit, len(self.text), path))
        return strays

    def _gap(self, path):
        self.text += self._rng.choice(("", "", " "))
        if self._strays("comment", path):
            self.text += self._rng.choice(self._comments)

    def _container(self, value, path):
        is_object = isinstance(value, dict)
        self.text += "{" if is_object else "["
        for number, (key, member) in enumerate(value.items() if is_object else enumerate(value)):
            inner = path + pointer_step(key)
            if number:
                self.text += "\n"
            if not (number and self._strays("missing-comma", inner)):
                self.text = f"{self.text[:-1]}, " if number else self.text
                self._gap(path)
            if is_object:
                self._key(key, inner)
            self.value(member, inner)
            self._gap(path)
        if value and self._strays("trailing-comma", path):
            self.text += ","
        self._gap(path)
        self.text += "}" if is_object else "]"

    def _key(self, key, path):
        if _BARE_KEY.fullmatch(key) and self._strays("bare-key", path):
            self.text += key
        else:
            self._string(key, path)
        self.text += ":"
        self._gap(path)

    def _string(self, value, path):
        quote = "'" if self._strays("single-quotes", path) else '"'
        self.text += quote
        for at, char in enumerate(value):
            rest = value[at + 1 :]
            if char == quote and re.match(" *[A-Za-z]", rest) and self._strays("inner-quote", path):
                self.text += char
            elif char == quote or (char == "'" and self._strays("bad-escape", path)):
                self.text += f"\\{char}"
            elif char == '"' or (
                char == "\\" and re.match("[A-Tacd]", rest) and self._strays("bad-escape", path)
            ):
                self.text += char
            else:
                self.text += json.dumps(char)[1:-1]
        self.text += quote
