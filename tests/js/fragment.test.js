import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { deflateSync } from "node:zlib";

import { readFragment, writeFragment } from "../../stream_struct/player/web/data/fragment.js";

const packed = (text) => `#v1=${deflateSync(text).toString("base64url")}`;

test("a fragment that was written by hand gives its text, or its code and language", async () => {
  assert.deepEqual(await readFragment("#text=%7B%22a%22%3A+1%2B"), { text: '{"a": 1+' });
  assert.deepEqual(await readFragment("#code=x"), { code: "x", language: "python" });
  assert.deepEqual(await readFragment("#a-heading"), {});
  await assert.rejects(readFragment("#code=x&language=ruby"), /python or javascript/);
});

test("what Copy link writes is read back exactly", async () => {
  const text = '\ufeff{"é": "😀 \ud83d"}\r\n';
  const shared = { text, name: "a.sse", schema: "{}", code: "a & b", language: "javascript" };
  const fragment = await writeFragment(shared);
  assert.match(fragment, /^#v1=[\w-]+$/);
  assert.deepEqual(await readFragment(fragment), shared);
});

test("version 1 is a JSON object in zlib and base64url, and other keys are passed over", async () => {
  assert.deepEqual(await readFragment(packed('{"text": "[1]", "later": 2}')), { text: "[1]" });
  await assert.rejects(readFragment("#v2=abc"), /later release/);
});

test("no link is written that is too long, or that would be refused", async () => {
  assert.equal(await writeFragment({ text: randomBytes(30_000).toString("hex") }), null);
  assert.equal(await writeFragment({ text: "a".repeat(5_000_000) }), null);
});

test("a link that is cut, damaged or unpacks past the limit is refused with the cause", async () => {
  const whole = packed('{"text": "Lemon pasta"}');
  for (const fragment of [whole.slice(0, -4), "#v1=!", "#v1=", packed("{"), packed("[]")])
    await assert.rejects(readFragment(fragment), /damaged, or was cut short/);
  await assert.rejects(readFragment(packed(Buffer.alloc(50_000_000))), /limit of 4 MiB/);
});
