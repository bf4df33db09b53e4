import assert from "node:assert/strict";
import { test } from "node:test";

import { linkTo, parseQuery } from "../../stream_struct/player/web/address.js";
import { DEFAULTS } from "../../stream_struct/player/web/settings.js";

function link(own, changes) {
  const scene = { link: { tour: "tour", lesson: "2" }, own: { at: 5, settings: own } };
  return linkTo({ scene, settings: { ...DEFAULTS, ...own, ...changes }, position: 68 });
}

const PLACE = { tour: "tour", lesson: "2", at: "68" };

test("a link holds the place, the position and what the viewer changed", () => {
  const changes = { speed: 0.5, channel: 0, loop: true, columns: ["eager", "jiter"] };
  assert.deepEqual(link({}, changes), {
    ...PLACE,
    speed: "0.5",
    channel: "0",
    loop: "1",
    columns: "eager,jiter",
  });
});

test("a link does not repeat the lesson's own settings", () => {
  const own = { policy: "stable", compare: ["jiter"], lenient: true };
  assert.deepEqual(link(own, { compare: ["jiter"] }), PLACE);
});

test("a link turns off what the lesson turns on", () => {
  const own = { policy: "stable", compare: ["jiter"], lenient: true };
  assert.deepEqual(link(own, DEFAULTS), { ...PLACE, policy: "eager", compare: "", lenient: "0" });
});

test("a repeated parameter has its last value, but the parsers to compare add up", () => {
  assert.deepEqual(parseQuery("?at=1&compare=a&at=2&compare=b"), { at: "2", compare: "a,b" });
});
