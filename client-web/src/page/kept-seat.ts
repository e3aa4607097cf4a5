import type * as pb from "../generated/pb.js";
import type { Options } from "../options.js";
import { claimsOf } from "./claims.js";
import { recall, remember } from "./tab-storage.js";

const KEY = "seats";
// A page may have a client for each of several gamepads. Seats of pages long left drop off the end.
const MAX_STORED = 16;

interface Stored {
  page: string;
  /** Who asked which server for it. */
  owner: string;
  /** How its room was asked for. */
  wish: string;
  room: string;
  resume: string;
}

const thisPage = (): string => location.pathname + location.search;
const stored = (): Stored[] => recall<Stored[]>(KEY) ?? [];

/**
 * Hands a resume token from a page to its next load in the same tab. The token is stored only
 * between the two, because a duplicated tab gets a copy of the storage and would take the seat.
 */
export class KeptSeat {
  private readonly owner: string;
  private readonly wish: string;
  private seat?: Pick<Stored, "room" | "resume">;

  constructor(url: string, { role, play, token, room, scene, mode }: Options) {
    // A page may fetch a new token, or make up a new name, at each load.
    const { sub, player, room: granted } = claimsOf(token);
    this.owner = JSON.stringify([url, role, play, sub, player, granted]);
    this.wish = JSON.stringify([room, scene, mode]);
    const isOurs = (seat: Stored): boolean =>
      seat.page === thisPage() &&
      seat.owner === this.owner &&
      (seat.wish === this.wish || seat.room === room);
    const found = stored().find(isOurs);
    if (found) this.hold(found);
  }

  get resume(): string | undefined {
    return this.seat?.resume;
  }

  hold({ room, resume }: Pick<pb.Welcome, "room" | "resume">): void {
    if (!resume) return this.forget();
    this.seat = { room, resume };
    this.unstore();
    addEventListener("pagehide", this.store);
    addEventListener("pageshow", this.unstore); // The back button can bring this very page back.
  }

  forget(): void {
    this.unstore();
    this.seat = undefined;
    removeEventListener("pagehide", this.store);
    removeEventListener("pageshow", this.unstore);
  }

  private readonly store = (): void => {
    const seat = { ...this.seat, page: thisPage(), owner: this.owner, wish: this.wish };
    remember(KEY, [...stored(), seat].slice(-MAX_STORED));
  };

  private readonly unstore = (): void => {
    const others = stored().filter(({ resume }) => resume !== this.resume);
    remember(KEY, others);
  };
}
