import type * as pb from "./generated/pb.js";

export type Values = Readonly<Record<string, pb.Json>>;

const NONE: Values = Object.freeze({});

/**
 * A room's players, its replicated values and whether it is paused, as its events add up.
 * A change makes a new `Values` object, so comparing with `===` tells whether to redraw.
 */
export class GameState {
  paused = false;
  readonly players = new Map<number, pb.Player>();
  /** The room's own. */
  values = NONE;
  private readonly ofPlayers = new Map<number, Values>();
  private readonly ofBodies = new Map<number, Values>();

  playerValues(id: number): Values {
    return this.ofPlayers.get(id) ?? NONE;
  }

  bodyValues(id: number): Values {
    return this.ofBodies.get(id) ?? NONE;
  }

  /** @internal Skips the kinds of event that change nothing here. */
  apply(event: pb.Event): void {
    const player = event.joined ?? event.playerChanged;
    if (player) this.players.set(player.id, player);
    if (event.left?.player) {
      this.players.delete(event.left.player.id);
      this.ofPlayers.delete(event.left.player.id);
    }
    if (event.whole) this.ofBodies.delete(event.state?.body?.id ?? 0);
    if (event.state) this.change(event.state);
    if (event.reset) this.clearValues();
    this.paused = event.paused ?? this.paused;
  }

  /** @internal A body's values go with it. */
  remove(bodies: readonly number[]): void {
    for (const id of bodies) this.ofBodies.delete(id);
  }

  /** @internal */
  clear(): void {
    this.paused = false;
    this.players.clear();
    this.clearValues();
  }

  private clearValues(): void {
    this.values = NONE;
    this.ofPlayers.clear();
    this.ofBodies.clear();
  }

  private change({ player, body, values }: pb.Values): void {
    const changed = (old: Values): Values =>
      Object.fromEntries(Object.entries({ ...old, ...values }).filter(([, item]) => item !== null));
    if (player !== 0) this.ofPlayers.set(player, changed(this.playerValues(player)));
    else if (body) this.ofBodies.set(body.id, changed(this.bodyValues(body.id)));
    else this.values = changed(this.values);
  }
}
