/** @file Moves the position while playing: evenly, at the recorded times, or with a live stream. */

/** @import { Timeline } from "../data/timeline.js" */
/** @import { Settings } from "../types.js" */

// At normal speed a stream takes a minute, unless that would be a crawl or a blur.
const PLAY_SECONDS = 60;
const SLOWEST_CHARACTERS_PER_SECOND = 14;
const FASTEST_CHARACTERS_PER_SECOND = 1500;
// After a hidden tab or a busy moment, play goes on from where it was.
const LONGEST_TICK_SECONDS = 0.1;
const LOOP_REST_SECONDS = 2.5;

export class Clock {
  constructor() {
    this.position = 0;
    this.playing = false;
    /** Whether the position keeps to the newest character of a live stream. */
    this.following = false;
    this.fraction = 0;
    /** @type {number | null} Seconds into the recording, or `null` to find them from the position. */
    this.time = null;
    /** Seconds for which a loop has shown its last frame. */
    this.rested = 0;
  }

  /** @param {number} position */
  seek(position) {
    this.position = position;
    this.following = false;
    this.fraction = this.rested = 0;
    this.time = null;
  }

  /**
   * @param {number} elapsed Seconds since the last tick.
   * @param {Timeline} timeline
   * @param {Settings} settings
   */
  tick(elapsed, timeline, settings) {
    const seconds = Math.min(elapsed, LONGEST_TICK_SECONDS) * settings.speed;
    if (this.following) {
      this.position = timeline.size;
    } else if (settings.pace === "recorded") {
      this.time = (this.time ?? timeline.deltaAt(this.position)?.time ?? 0) + seconds;
      this.position = Math.max(this.position, timeline.positionAtTime(this.time));
    } else {
      const even = Math.min(timeline.size / PLAY_SECONDS, FASTEST_CHARACTERS_PER_SECOND);
      const rate = Math.max(even, SLOWEST_CHARACTERS_PER_SECOND);
      const exact = this.fraction + seconds * rate;
      this.position = Math.min(timeline.size, this.position + Math.floor(exact));
      this.fraction = exact % 1;
      this.time = null;
    }
    if (this.position < timeline.size) return;
    this.following = timeline.status.ending === null;
    this.playing = this.following || settings.loop;
    if (this.following || !settings.loop) return;
    this.rested += Math.min(elapsed, LONGEST_TICK_SECONDS);
    if (this.rested > LOOP_REST_SECONDS) this.seek(0);
  }
}
