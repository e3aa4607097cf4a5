import type { Input } from "../input-sampler.js";
import { type Pose, ZERO } from "../pose.js";
import type { Replica } from "../replica.js";
import type { Update } from "../update.js";
import { type Foresight, stepCharacter, toForesight, toSettings } from "./foresight.js";
import type { MoverState } from "./mover.js";
import { type Vector, add, length, scale, subtract } from "./vector.js";

// An error fades over this time, unless it is so large that gliding would look worse.
const FADE_TIME = 0.1;
const SNAP_DISTANCE = 2;
// Beyond this much unconfirmed input the link is in trouble, and the character waits.
const MAX_AHEAD = 1;

export interface Prediction {
  /** After every input that has been sent. */
  state: Readonly<MoverState>;
  /** Metres by which the last snapshot moved it. */
  correction: number;
}

/** Runs the player's own character ahead of the server, by the inputs that are on their way. */
export class Predictor {
  private unconfirmed: Input[] = [];
  private ahead?: Foresight;
  private settings = toSettings({});
  private avatar = 0;
  private teleports = 0;
  private tick = 0;
  private tickRate = 60;
  private offset: Vector = ZERO;
  private correction = 0;
  private drawnAt = 0;

  get prediction(): Prediction | undefined {
    return this.ahead && { state: this.ahead.state, correction: this.correction };
  }

  sent(input: Input, world: Replica): void {
    if (this.isWaiting(world)) return;
    this.unconfirmed.push(input);
    this.ahead &&= this.step(this.ahead, input);
  }

  /** Starts again from the server's word, and replays the inputs that it has not seen. */
  reconcile(update: Update, world: Replica): void {
    const { header, defined, states } = update;
    if (update.first) this.unconfirmed = [];
    const avatar = header?.avatar ?? this.avatar;
    const teleports = states.find(({ id }) => id === avatar)?.teleports ?? this.teleports;
    if (avatar !== this.avatar || teleports !== this.teleports) this.ahead = undefined;
    this.avatar = avatar;
    this.teleports = teleports;
    if (!header) return;

    const before = this.ahead?.state.position;
    const character = (defined.get(avatar) ?? world.find(avatar)?.definition)?.character;
    this.settings = character ? toSettings(character) : this.settings;
    this.tick = update.tick;
    this.tickRate = update.tickRate;
    this.unconfirmed = this.unconfirmed.filter(({ sequence }) => sequence > header.lastInput);
    this.ahead = header.mover && toForesight(header.mover);
    if (!this.ahead) return;

    for (const input of this.unconfirmed) this.ahead = this.step(this.ahead, input);
    const error = before ? subtract(before, this.ahead.state.position) : ZERO;
    this.correction = length(error);
    this.offset = before && this.correction < SNAP_DISTANCE ? add(this.offset, error) : ZERO;
  }

  /** Puts the avatar `fraction` of a tick into the input that is held now. */
  draw(world: Replica, now: number, held: Input | undefined, fraction: number): void {
    this.offset = scale(this.offset, Math.exp((this.drawnAt - now) / FADE_TIME));
    this.drawnAt = now;
    const body = world.find(this.avatar);
    if (!this.ahead || !held || !body?.definition.character || world.game.paused) return;

    const { position, carry } = this.ahead.state;
    const share = this.isWaiting(world) ? 0 : fraction;
    const stride = subtract(this.step(this.ahead, held).state.position, position);
    // Its platform is drawn in the past, and it must stay on it.
    const lead = (this.tick + this.unconfirmed.length + share - world.renderTick) / this.tickRate;
    const shift = subtract(add(scale(stride, share), this.offset), scale(carry, lead));
    const halfYaw = held.look[0] / 2;
    const pose: Pose = {
      position: [...add(position, shift)],
      rotation: [0, Math.sin(halfYaw), 0, Math.cos(halfYaw)],
    };
    world.displace(body, pose);
  }

  private isWaiting(world: Replica): boolean {
    return world.game.paused || this.unconfirmed.length >= MAX_AHEAD * this.tickRate;
  }

  private step(from: Foresight, input: Input): Foresight {
    return stepCharacter(from, this.settings, input, 1 / this.tickRate);
  }
}
