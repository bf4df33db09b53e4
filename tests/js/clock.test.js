import assert from "node:assert/strict";
import { test } from "node:test";
import { DEFAULTS } from "../../stream_struct/player/web/settings.js";
import { Clock } from "../../stream_struct/player/web/transport/clock.js";

const stream = (size, ending = "complete") => ({ size, status: { ending } });

/** Play at 16 frames a second, and return the position after each frame. */
function play(clock, seconds, timeline, settings = {}) {
  clock.playing = true;
  return Array.from({ length: seconds * 16 }, () => {
    if (clock.playing) clock.tick(1 / 16, timeline, { ...DEFAULTS, ...settings });
    return clock.position;
  });
}

test("the even pace takes a minute, unless that would be a crawl or a blur", () => {
  const afterASecond = (size, speed) => play(new Clock(), 1, stream(size), { speed }).at(-1);
  assert.equal(afterASecond(150, 1), 14);
  assert.equal(afterASecond(6000, 1), 100);
  assert.equal(afterASecond(6000, 2), 200);
  assert.equal(afterASecond(500_000, 1), 1500);
});

test("play goes on from where it was after a long stall", () => {
  const clock = new Clock();
  clock.tick(30, stream(6000), DEFAULTS);
  assert.equal(clock.position, 10);
});

test("play stops at the end of a recording, and keeps up with a live stream", () => {
  const [recorded, live] = [new Clock(), new Clock()];
  play(recorded, 2, stream(14));
  assert.equal(recorded.playing, false);
  play(live, 2, stream(14, null));
  live.tick(0, stream(900, null), DEFAULTS);
  assert.deepEqual([live.playing, live.position], [true, 900]);
});

test("a loop holds its last frame, and then starts again", () => {
  const positions = play(new Clock(), 4, stream(14), { loop: true });
  const [first, last] = [positions.indexOf(14), positions.lastIndexOf(14)];
  assert.equal(last + 1 - first, 2.5 * 16);
  assert.equal(positions[last + 1], 0);
  assert.ok(positions.at(-1) > 0);
});
