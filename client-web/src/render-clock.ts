import { clamp } from "./pose.js";

/**
 * `latest` draws between the last two snapshots: the least delay, but jitter shows. `buffered`
 * draws far enough in the past to hide the jitter. `none` draws the newest snapshot as it is.
 */
export type Interpolation = "none" | "latest" | "buffered";

// How long a late snapshot is remembered.
const WINDOW = 2;
// A longer silence is a stall, not jitter: nobody would want a delay that hides it.
const STALL = 0.25;
// The next snapshot may be a little later than any in the window.
const MARGIN = 0.003;
// Errors fade over this time, at speeds too close to real time to notice.
const CORRECTION_TIME = 0.25;
const MAX_SPEED_CHANGE = 0.07;

interface Sample {
  arrival: number;
  /** The least lag that would have kept the picture from waiting for it. */
  offset: number;
}

/** Chooses the fractional tick to draw, from when snapshots arrived. It never goes back. */
export class RenderClock {
  private readonly interval: number;
  private readonly samples: Sample[] = [];
  private previous: number;
  private newest: number;
  private newestArrival: number;
  private catchingUp = true;
  private drawn: number;
  private drawnAt: number;

  constructor(tickRate: number, first: number, arrival: number) {
    this.interval = 1 / tickRate;
    this.previous = this.newest = this.drawn = first;
    this.newestArrival = this.drawnAt = arrival;
  }

  arrive(tick: number, arrival: number): void {
    if (tick <= this.newest) return;
    // What piled up during a stall arrives in a burst, and says nothing about the jitter.
    const gap = arrival - this.newestArrival;
    this.catchingUp = gap > STALL + this.interval || (this.catchingUp && gap < this.interval / 2);
    if (!this.catchingUp) {
      this.samples.push({ arrival, offset: arrival - this.newest * this.interval });
      while (arrival - this.samples[0].arrival > WINDOW) this.samples.shift();
    }
    this.previous = this.newest;
    this.newest = tick;
    this.newestArrival = arrival;
  }

  advance(now: number, interpolation: Interpolation): number {
    let tick = interpolation === "none" ? this.newest : this.latest(now);
    if (interpolation === "buffered" && this.samples.length > 0) {
      tick = Math.min(tick, this.buffered(now));
    }
    this.drawn = Math.max(this.drawn, tick);
    this.drawnAt = now;
    return this.drawn;
  }

  private latest(now: number): number {
    const ticksSince = (now - this.newestArrival) / this.interval;
    return this.previous + clamp(ticksSince, 0, this.newest - this.previous);
  }

  private buffered(now: number): number {
    const offset = this.samples.reduce((most, sample) => Math.max(most, sample.offset), -Infinity);
    const wanted = now - offset - MARGIN;
    const elapsed = now - this.drawnAt;
    const steady = this.drawn * this.interval + elapsed;
    const error = wanted - steady;
    if (error > STALL) return wanted / this.interval;

    const correction = error * Math.min(elapsed / CORRECTION_TIME, 1);
    const limit = Math.abs(elapsed) * MAX_SPEED_CHANGE;
    return (steady + clamp(correction, -limit, limit)) / this.interval;
  }
}
