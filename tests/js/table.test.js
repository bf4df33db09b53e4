import assert from "node:assert/strict";
import { test } from "node:test";

import { buildRows } from "../../stream_struct/player/web/form/rows.js";
import { measure, rowsOf } from "./measured.js";

const lists = {
  ragged: [{ b: 1 }, { a: "x", b: 2 }],
  nested: [{ a: 1, b: [2] }],
  mixed: [{ a: 1, b: 2 }, 3],
  wordy: [{ a: 1, b: "word ".repeat(30) }],
  single: [{ a: 1 }, { a: 2 }],
};
const { at } = measure([JSON.stringify(lists)], { whole: true });
const labels = (row) => row.headings?.map(({ label }) => label) ?? null;

test("only a list of flat, short records with several keys is a table", () => {
  const rows = rowsOf(at(), "eager");
  const tables = Object.keys(lists).filter((name) => rows[`/${name}`].headings);
  assert.deepEqual(tables, ["ragged"]);
});

test("a cell stays under its heading, and a heading waits for its key", () => {
  const list = rowsOf(at(), "eager")["/ragged"];
  assert.deepEqual(labels(list), ["B", "A"]);
  const texts = list.children.map((record) => record.children.map(({ text }) => text));
  assert.deepEqual(texts, [
    ["1", ""],
    ["2", "x"],
  ]);
  assert.deepEqual(labels(rowsOf(at('{"b":1}'), "eager")["/ragged"]), ["B", ""]);
});

test("a live list is a table only by its schema, so that it never changes its look", () => {
  const items = { properties: { a: { type: "string" }, b: { type: "number" } } };
  const deltas = ['[{"b": 1, "c"', ": 2}]"];
  const live = (schema) => rowsOf(measure(deltas, { schema }).at(), "eager")[""];
  assert.deepEqual(labels(live({ type: "array", items })), ["A", "B", "C"]);
  assert.equal(labels(live(null)), null);
});

test("a table with too little room is drawn as cards", () => {
  const ragged = (ems) => buildRows(at(), "eager", { first: 0, last: 9 }, ems).children[0];
  assert.deepEqual([labels(ragged(20)), labels(ragged(6))], [["B", "A"], null]);
});
