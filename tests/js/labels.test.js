import assert from "node:assert/strict";
import { test } from "node:test";

import { overlap, placeLabels } from "../../stream_struct/player/web/chart/labels.js";
import { lineName } from "../../stream_struct/player/web/chart/lines.js";

const PLOT = { width: 420, height: 260 };
const stairs = (delay) => (x) => 250 - 30 * Math.floor(Math.max(x - delay, 0) / 55);

test("names are inside the plot, apart, and lead to their own lines, even if the lines coincide", () => {
  for (const delays of [
    [0, 0, 0, 0, 0, 0, 0, 0],
    [0, 10, 40, 500],
  ]) {
    const lines = delays.map((delay) => ({ yAt: stairs(delay), width: 70 }));
    const labels = placeLabels(lines, PLOT, 16);
    for (const [index, label] of labels.entries()) {
      assert.equal(label.y, lines[index].yAt(label.x));
      assert.ok(label.left >= 0 && label.left + label.width <= PLOT.width);
      assert.ok(label.top >= 0 && label.top + label.height <= PLOT.height);
      assert.ok(labels.slice(0, index).every((other) => !overlap(label, other)));
    }
  }
});

test("a name leads to where its line runs alone", () => {
  const [, parting] = placeLabels(
    [() => 100, (x) => (x < 60 ? 200 : 100)].map((yAt) => ({ yAt, width: 50 })),
    PLOT,
    16,
  );
  assert.equal(parting.y, 200);
});

test("a parser that was given only some prefixes says so on its line", () => {
  const names = [
    ["jiter", true],
    ["jiter", false],
    ["json.loads", true],
  ].map(([name, sampled]) => lineName({ name, summary: { sampled } }));
  assert.deepEqual(names, ["jiter (sampled)", "jiter", "json.loads"]);
});
