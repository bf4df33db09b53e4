import assert from "node:assert/strict";
import { test } from "node:test";

import { tokens } from "../../stream_struct/player/web/header/highlight.js";

const coloured = (code) => tokens(code).filter(([, kind]) => kind);

test("each kind of token is found, and none inside a string, a comment or a name", () => {
  assert.deepEqual(coloured(`for x1 in format(r'#\\'', "if", 4.5, None):  # not "this"`), [
    ["for", "keyword"],
    ["in", "keyword"],
    ["format", "call"],
    ["r'#\\''", "string"],
    ['"if"', "string"],
    ["4.5", "constant"],
    ["None", "constant"],
    ['# not "this"', "comment"],
  ]);
});

test("the pieces join to give the code back, even if it is not Python", () => {
  for (const code of ["", 'a = "open\n<b>🚀</b>', '"""two\nlines""" if', "\\"]) {
    const pieces = tokens(code).map(([text]) => text);
    assert.equal(pieces.join(""), code);
  }
});
