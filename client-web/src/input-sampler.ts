import { clamp } from "./pose.js";

/** What the player is holding. */
export interface Intent {
  /** [x, z] from -1 to 1, turned by the yaw. At yaw 0, [0, -1] is forward. */
  move?: readonly number[];
  /** Yaw and pitch. */
  look?: readonly number[];
  /** A bit for each one held. Bit 0 is jump, so `true` jumps. */
  buttons?: number | boolean;
}

export interface Input extends Required<Intent> {
  buttons: number;
  sequence: number;
  viewTick: number;
}

// After a longer pause the missed ticks are dropped.
const MAX_CATCH_UP = 0.25;

/** Turns an intent that is set at any frame rate into one numbered input a tick. */
export class InputSampler {
  /** How much of the next input's tick has passed. */
  fraction = 0;
  private held?: Omit<Input, "sequence">;
  private press?: Omit<Input, "sequence">; // Presses not yet sent, aimed as the first of them was.
  private sequence = 0;
  private sampledAt?: number;

  set({ move = [], look = [], buttons: given = 0 }: Intent, viewTick: number): void {
    const buttons = Number(given);
    if (![...move, ...look, buttons].every(Number.isFinite)) {
      throw new RangeError("setInput: move, look and buttons must hold finite numbers");
    }
    const [x = 0, z = 0] = move;
    const [yaw = 0, pitch = 0] = look;
    const pressed = buttons & ~(this.held?.buttons ?? 0);
    this.held = {
      move: [clamp(x, -1, 1), clamp(z, -1, 1)],
      look: [yaw, pitch],
      buttons: buttons >>> 0,
      viewTick,
    };
    if (pressed === 0) return;
    this.press = { ...(this.press ?? this.held), buttons: (this.press?.buttons ?? 0) | pressed };
  }

  /** What is still held is aimed at the newest picture, however long ago it was set. */
  saw(viewTick: number): void {
    if (this.held) this.held.viewTick = viewTick;
  }

  /** The input that would be sent now. There is none before the first `set`. */
  upcoming(): Input | undefined {
    const { held, press } = this;
    if (!held) return undefined;
    const buttons = (held.buttons | (press?.buttons ?? 0)) >>> 0;
    return { ...(press ?? held), move: held.move, buttons, sequence: this.sequence + 1 };
  }

  /** The inputs that have come due. */
  sample(now: number, tickRate: number): Input[] {
    if (!this.held) return [];
    this.fraction += clamp(now - (this.sampledAt ?? now), 0, MAX_CATCH_UP) * tickRate;
    this.sampledAt = now;
    const due: Input[] = [];
    for (; this.fraction >= 1; this.fraction -= 1) {
      due.push(this.upcoming()!);
      ++this.sequence;
      this.press = undefined;
    }
    return due;
  }
}
