import type * as pb from "./generated/pb.js";
import { clamp } from "./pose.js";
import type { Init } from "./schema/fields.js";
import type { Closed } from "./session.js";

const SHORTEST_WAIT = 0.25;
const LONGEST_WAIT = 2;
// A connection that ends sooner counts as a failed try, or the two ends could spin.
const SETTLED = 5;
// A page that slept for longer between two tries has not been trying all that time.
const LONGEST_TRY = 12;
const PASSING: Closed["code"][] = ["lost", "shutting_down", "too_slow"];

/** Decides whether to connect again, when, and with what hello. */
export class Reconnection {
  private welcomedAt?: number; // The connection in use was welcomed then.
  private endedAt?: number; // It is undefined until one that was welcomed has ended.
  private triedFor = 0;
  private backoff = 0;

  constructor(
    public hello: Init<pb.Hello>,
    private readonly patience: number,
  ) {}

  welcomed({ room, scene, resume }: pb.Welcome, now: number): void {
    const mode = this.hello.mode === "join_only" ? "join_only" : "join_or_create";
    // The scene is for opening the room again. A restarted server chooses the default room's.
    const mayOpen = mode === "join_or_create" && room !== "default";
    this.hello = { ...this.hello, room, scene: mayOpen ? scene : "", resume, mode };
    this.welcomedAt = now;
  }

  /** The seconds to wait before trying again, or undefined to give up. */
  failed({ code }: Closed, now: number): number | undefined {
    if (code === "cannot_resume" && this.hello.resume) {
      this.hello = { ...this.hello, resume: "" };
      return 0;
    }
    if (this.welcomedAt !== undefined) {
      if (now - this.welcomedAt >= SETTLED) this.backoff = 0;
      [this.welcomedAt, this.endedAt, this.triedFor] = [undefined, now, 0];
    }
    if (!PASSING.includes(code) || this.endedAt === undefined) return undefined;
    this.triedFor += Math.min(now - this.endedAt, LONGEST_TRY);
    this.endedAt = now;
    if (this.triedFor >= this.patience) return undefined;
    // A crowd that lost its server should not all come back in the same instant.
    const wait = this.backoff * (1 - Math.random() / 2);
    this.backoff = clamp(2 * this.backoff, SHORTEST_WAIT, LONGEST_WAIT);
    return wait;
  }
}
