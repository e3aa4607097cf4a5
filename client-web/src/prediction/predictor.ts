import type { Input } from "../input-sampler.js";
import { type Quat, ZERO, clamp } from "../pose.js";
import type { Replica } from "../replica.js";
import type { Update } from "../update.js";
import {
  type PlanePrediction,
  stepCharacter,
  toPlanePrediction,
  toSettings,
} from "./plane-prediction.js";
import type { MoverState } from "./mover.js";
import { type Vector, add, length, mix, scale, subtract } from "./vector.js";

// Quick enough that the player does not steer by a wrong position, and too slow to look a jump.
const FADE_TIME = 0.1;
// In metres. Gliding any further would show the character passing through things.
const LARGEST_SMOOTHED = 2;
// Beyond this many seconds of unconfirmed input the link is in trouble, and the character waits.
const MAX_AHEAD = 1;

export interface Prediction {
  /** After every input that has been sent. */
  state: Readonly<MoverState>;
  /** Metres by which the last snapshot moved it. */
  correction: number;
}

/** Runs the player's own character ahead of the server, by the inputs that are on their way. */
export class Predictor {
  private pending: Input[] = [];
  private confirmed?: PlanePrediction;
  private confirmedTick = 0;
  private ahead?: PlanePrediction;
  private needsReplay = false;
  private settings = toSettings({});
  private avatar = 0;
  private teleports = 0;
  private tickRate = 60;
  private paused = false;
  private error: Vector = ZERO;
  private carry: Vector = ZERO;
  private correction = 0;

  get prediction(): Prediction | undefined {
    return this.ahead && { state: this.ahead.state, correction: this.correction };
  }

  /** Takes the server's word, as soon as it arrives. */
  confirm({ header, states, tick, tickRate }: Update): void {
    if (header) {
      if (header.avatar !== this.avatar) this.ahead = undefined;
      this.avatar = header.avatar;
      this.pending = this.pending.filter(({ sequence }) => sequence > header.lastInput);
      this.tickRate = tickRate;
      this.confirmedTick = tick;
      this.confirmed = header.mover && toPlanePrediction(header.mover);
      this.needsReplay = true;
    }
    const state = this.avatar === 0 ? undefined : states.find(({ id }) => id === this.avatar);
    if (state && state.teleports !== this.teleports) {
      this.teleports = state.teleports;
      this.ahead = undefined;
    }
  }

  /** They went down with a connection. */
  forgetInputs(): void {
    this.pending = [];
  }

  add(sent: Input): void {
    if (this.outrunsServer) this.pending.shift();
    else this.ahead &&= this.step(this.ahead, sent);
    this.pending.push(sent);
  }

  /** Puts the avatar `fraction` of a tick into the upcoming input, so that a press shows at once. */
  draw(world: Replica, upcoming: Input | undefined, fraction: number, elapsed: number): void {
    const body = world.find(this.avatar);
    if (!body?.definition.character || !this.confirmed || !upcoming) {
      this.ahead = undefined;
      return;
    }
    this.settings = toSettings(body.definition.character);
    this.paused = world.game.paused;
    if (this.needsReplay || !this.ahead) this.ahead = this.replay(this.confirmed);
    const { state } = this.ahead;
    const share = this.outrunsServer ? 0 : fraction;
    const position = mix(state.position, this.step(this.ahead, upcoming).state.position, share);

    // A platform is drawn in the past, so its rider is taken back by as much of its movement.
    const leadTicks = this.confirmedTick + this.pending.length + share - world.renderTick;
    const lead = clamp(leadTicks / this.tickRate, 0, MAX_AHEAD);
    const remaining = Math.exp(-elapsed / FADE_TIME);
    this.carry = mix(this.paused ? ZERO : state.carry, this.carry, remaining);
    this.error = scale(this.error, remaining);
    const halfYaw = upcoming.look[0] / 2;
    const facing: Quat = [0, Math.sin(halfYaw), 0, Math.cos(halfYaw)];
    world.place(body, {
      position: [...subtract(add(position, this.error), scale(this.carry, lead))],
      rotation: this.paused ? body.pose.rotation : facing,
    });
  }

  private get outrunsServer(): boolean {
    return this.pending.length >= MAX_AHEAD * this.tickRate;
  }

  private replay(confirmed: PlanePrediction): PlanePrediction {
    const before = this.ahead?.state.position;
    const after = this.pending.reduce((character, input) => this.step(character, input), confirmed);
    this.needsReplay = false;

    const wrongBy = before ? subtract(before, after.state.position) : ZERO;
    this.correction = length(wrongBy);
    this.error = add(this.error, wrongBy);
    if (!before || length(this.error) > LARGEST_SMOOTHED) {
      this.error = ZERO;
      this.carry = after.state.carry;
    }
    return after;
  }

  private step(from: PlanePrediction, input: Input): PlanePrediction {
    return this.paused ? from : stepCharacter(from, this.settings, input, 1 / this.tickRate);
  }
}
