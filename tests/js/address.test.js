import assert from "node:assert/strict";
import { test } from "node:test";

import { describe } from "../../stream_struct/player/web/address.js";

test("a link holds the stream, the position and what was chosen, and no flag that is off", () => {
  const chosen = { pace: "recorded", speed: 0.5, channel: 0, loop: true, present: false };
  assert.deepEqual(describe({ lesson: "2" }, { ...chosen, columns: ["eager", "jiter"] }, 68), {
    lesson: "2",
    at: "68",
    pace: "recorded",
    speed: "0.5",
    channel: "0",
    loop: "1",
    columns: "eager,jiter",
  });
});

test("a form that follows the stream names no channel", () => {
  assert.deepEqual(describe(null, { channel: null }, 0), { at: "0" });
});
