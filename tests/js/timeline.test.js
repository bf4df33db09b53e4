import assert from "node:assert/strict";
import { test } from "node:test";
import { columnsOf } from "../../stream_struct/player/web/main_area/compare.js";
import { repairAt } from "../../stream_struct/player/web/panels/buffer.js";
import { fieldsOf, measure, rowsOf } from "./measured.js";

const TEXTS = {
  scalars: String.raw`{"a/b~": "caf\u00e9 \ud83d\ude80 🌊x\n", "10": -12.50e+1, "2": 9007199254740993}`,
  containers:
    '{"r": [{"id": 1, "tags": ["x", true]}, [], [[0.5]], "s"] , "u": {"": null, "w": 1e99}}',
  "repeated keys":
    '{"a": [1, 2], "b": 0, "a": 4.5, "c": [{"k": "x", "k": {"z": 1}}], "b": "again"}',
};

for (const [name, text] of Object.entries(TEXTS)) {
  test(`four forms and the repair agree with the library at every character: ${name}`, () => {
    const { library, at } = measure(text.match(/.{1,3}/gu));
    assert.equal(library.length, [...text].length);
    for (const [index, expected] of library.entries()) {
      const state = at(index + 1);
      const { channel, length } = state;
      const forms = [...channel.ways.keys()].map((way) => [way, fieldsOf(state, way)]);
      const { kept, closers } = repairAt(channel, length);
      const repaired = channel.slice(0, kept) + closers;
      assert.deepEqual({ ...Object.fromEntries(forms), repaired }, expected);
    }
  });
}

test("another parser's form shows whatever it returned, and flags what is not confirmed", () => {
  const frames = [
    [4, { na: null }],
    [8, { name: null }],
    [11, { name: "T🌊" }],
    [12, { name: "T🌊\\" }],
    [13, { name: "T🌊\n" }],
    [20, { name: "T🌊\n", n: "" }],
    [22, { name: "T🌊\n", n: [4] }],
    [23, {}],
    [24, null],
    [25, { name: "T🌊\n", n: [42] }],
  ];
  const { at } = measure([String.raw`{"name": "T🌊\n", "n":[42]}`], { frames });
  const shown = (length) =>
    Object.values(rowsOf(at(length), "theirs"))
      .filter(({ children }) => !children)
      .map((row) => [row.path, row.text, row.unconfirmed ? "unconfirmed" : row.status]);
  assert.deepEqual(shown(3), []);
  assert.deepEqual(shown(4), [["/na", "null", "unconfirmed"]]);
  assert.deepEqual(shown(8), [["/name", "null", "unconfirmed"]]);
  assert.deepEqual(shown(11), [["/name", "T🌊", "arriving"]]);
  assert.deepEqual(shown(12), [["/name", "T🌊\\", "unconfirmed"]]);
  assert.deepEqual(shown(13), [["/name", "T🌊\n", "arriving"]]);
  assert.deepEqual(shown(20)[1], ["/n", "", "unconfirmed"]);
  assert.deepEqual(shown(22)[1], ["/n/0", "4", "unconfirmed"]);
  assert.deepEqual(shown(24), [["/name", "", "taken back"]]);
  assert.deepEqual(shown(26), [
    ["/name", "T🌊\n", "final"],
    ["/n/0", "42", "final"],
  ]);
});

test("the form follows the calls of a stream, unless a channel is chosen", () => {
  const calls = [
    ["first", ['{"a":', " 1}"]],
    ["second", ['{"b": 2}']],
  ];
  const { at } = measure(["Hi."], { calls });
  const places = [0, "Hi.", '{"a"', " 1}", '{"b', "2}"];
  assert.deepEqual(
    places.map((place) => at(place).channel.label),
    ["first", "first", "first", "first", "second", "second"],
  );
  assert.equal(at("2}", { channel: 0 }).channel.label, "Text");
});

test("other parsers take columns from ours, and a choice of columns is obeyed", () => {
  const ours = ["json.loads", "eager", "growing", "stable"];
  assert.deepEqual(columnsOf(null, ours), ours);
  assert.deepEqual(columnsOf(null, [...ours, "a", "b"]), ["eager", "growing", "a", "b"]);
  assert.deepEqual(columnsOf(["a", "nobody", "stable", "a"], [...ours, "a"]), ["a", "stable"]);
  assert.deepEqual(columnsOf(["nobody"], ours), ours);
});
