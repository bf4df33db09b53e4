import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { judge, repairAt } from "../../stream_struct/player/web/panels/buffer.js";
import { explain } from "../../stream_struct/player/web/panels/why.js";
import { measure, rowsOf } from "./measured.js";

function assertExplains(state, rule, words) {
  const [lit, sentence] = explain(state);
  assert.equal(lit, rule, sentence);
  assert.match(sentence, words);
}

test("the rule that applies is lit and put in a sentence", () => {
  const { at } = measure([
    String.raw`{"s": "ab\n", "n": 1.5, "f": false, "l": ["x", "yz", {"k": 1}]}`,
  ]);
  for (const [policy, prefix, rule, words] of [
    ["growing", '{"s"', "unstarted", /no value yet/],
    ["growing", '"a', "string", /“s” is shown as it grows/],
    ["growing", "ab\\", "string", /without its last escape/],
    ["stable", '"a', "string", /“s” is held/],
    ["growing", '\\n",', "finished", /“s” is shown/],
    ["growing", '\\n", ', "unstarted", /no value yet/],
    ["growing", ": 1", "scalar", /“n” is held/],
    ["eager", ": 1", "scalar", /“n” is shown as 1, which may be wrong/],
    ["eager", ": 1.", "scalar", /does not parse/],
    ["eager", "fals", "scalar", /“f” is held: true, false and null/],
    ["growing", '"x"', "element", /Item 1 of “l” is shown/],
    ["growing", '"y', "lastElement", /not a finished element/],
    ["stable", '"k": 1', "lastElement", /Item 3 of “l” is held/],
    ["stable", "]}", "finished", /every field is final/],
  ]) {
    assertExplains(at(prefix, { policy }), rule, words);
  }
});

test("no next field is spoken of until a comma promises one", () => {
  const { at } = measure(['{\n "a": {"n": 1  }  ,  "b": "x"\n\n}']);
  assertExplains(at("1  "), "finished", /“n” is shown/);
  assertExplains(at("}  ,"), "finished", /“a” is shown/);
  assertExplains(at("}  , "), "unstarted", /next field/);
  assertExplains(at('"x"\n\n'), "finished", /“b” is shown/);
});

test("at the end of a cut stream the open field is cut off, not growing or waiting", () => {
  const { at } = measure(['{"a": [{"b": "half'], { finish: "length" });
  assertExplains(at("hal"), "string", /as it grows/);
  assertExplains(at(), null, /“b” is cut off: the stream was cut short.*not the whole/);
  assertExplains(
    at(undefined, { policy: "stable" }),
    null,
    /Item 1 of “a” is cut off.*never shown/,
  );
});

test("prose is said to be shown, before a document and with none", () => {
  const { at } = measure(["Let me look."], { calls: [["f", ["{}"]]] });
  assertExplains(at("Let", { channel: 0 }), null, /prose, not JSON: it is shown/);
  assertExplains(measure(['Here: {"a": 1}']).at("Here"), "unstarted", /shown as prose/);
});

test("a value that a repeated key will replace is not called final", () => {
  const { at } = measure(['{"a": {"b": "x"}, "a": "y"}']);
  assertExplains(at('"x"'), null, /“b” has ended, yet it is not final: the key “a” is repeated/);
  assertExplains(at('"y"'), "finished", /“a” is shown/);
  assert.equal(rowsOf(at('"x"'), "growing")["/a/b"].unconfirmed, true);
  assert.equal(rowsOf(at('"y"'), "growing")["/a"].unconfirmed, false);
});

test("json.loads judges the whole buffer, with the prose around the document", () => {
  const fenced = measure(["Sure:\n```json\n", '{"a": 1}', "\n```"]);
  assert.match(judge(fenced.at("Sure")).words, /Expecting value: line 1 column 1/);
  const { ok, remark } = judge(fenced.at("1}"));
  assert.deepEqual([ok, /document alone/.test(remark)], [false, true]);

  const trailed = measure(['{"a": 1}', " Done."]);
  assert.deepEqual(judge(trailed.at("1}")), { ok: true, words: "json.loads: parses", remark: "" });
  assert.match(judge(trailed.at()).words, /Extra data/);
});

test("a raw line break in a string is explained from where it arrives", () => {
  const { at } = measure(['{"poem": "one\ntwo"}']);
  assert.equal(judge(at("one")).remark, "");
  assert.match(judge(at()).words, /Invalid control character/);
  assert.match(judge(at()).remark, /raw line break.*strict=False/);
});

test("from a fault on, the reason is the fault's own message", () => {
  const { at } = measure(['{"a": 1, "b": oops}']);
  assertExplains(at('"b": '), "unstarted", /no value yet/);
  assertExplains(at('"b": o'), null, /Reading stops here.*expected a value/);
});

test("a repair closes the quote that was opened, and not the array around a run", () => {
  const { at } = measure(["{'a': 1}\n{'a': 'tw"], { reading: ["lenient", "multiple"] });
  const { channel, length } = at();
  assert.equal(repairAt(channel, length).closers, "'}");
});

/** Hold the Repair panel to `repair_json` at every position at which the text is still JSON. */
function assertRepairs(stream, options) {
  const { timeline, repaired } = measure(stream, { ...options, whole: true, repaired: true });
  for (const channel of timeline.channels) {
    for (const [length, expected] of repaired[channel.number]) {
      const { kept, closers } = repairAt(channel, length);
      const shown = channel.slice(channel.start, channel.start + kept) + closers;
      assert.equal(shown || null, expected, `${length} of ${channel.length} characters`);
    }
  }
  assert.ok(repaired.flat().length > 0);
}

test("Repair equals repair_json throughout every bundled recording", () => {
  const folder = new URL("../../recordings", import.meta.url);
  for (const file of readdirSync(folder)) assertRepairs(file.replace(".jsonl", ""));
});

test("Repair equals repair_json wherever a stream is cut, and however it ends", () => {
  const text = String.raw`{"a": -12.5e+3, "b": [true, 10, {"c": "é\n\ud83d\ude80"}, []], "a": null}`;
  const calls = [...text].map((_, last) => ["f", [text.slice(0, last + 1)]]);
  for (const finish of ["length", "stop"]) {
    assertRepairs([], { calls, finish });
    for (const alone of ['Sure: {"a": 12', "[1, 2"]) assertRepairs([alone], { finish });
  }
});
