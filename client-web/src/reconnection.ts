import type * as pb from "./generated/pb.js";
import type { Init } from "./schema/fields.js";
import type { Closed } from "./session.js";

const FIRST_WAIT = 0.25;
const LONGEST_WAIT = 2;
const PASSING: Closed["code"][] = ["lost", "shutting_down", "too_slow"];

/** Decides whether to connect again, when, and with what hello. */
export class Reconnection {
  private wasWelcomed = false;
  private attempts = 0;
  private failingFor = 0;
  private lastFailure?: number;

  constructor(
    public hello: Init<pb.Hello>,
    private readonly patience: number,
  ) {}

  welcomed({ room, scene, resume }: pb.Welcome): void {
    const mode = this.hello.mode === "join_only" ? "join_only" : "join_or_create";
    // The scene is for opening the room again. A restarted server chooses the default room's.
    const mayOpen = mode === "join_or_create" && room !== "default";
    this.hello = { ...this.hello, room, scene: mayOpen ? scene : "", resume, mode };
    this.wasWelcomed = true;
    this.attempts = this.failingFor = 0;
    this.lastFailure = undefined;
  }

  /** The seconds to wait before trying again, or undefined to give up. */
  failed({ code }: Closed, now: number): number | undefined {
    if (code === "cannot_resume" && this.hello.resume) {
      this.hello = { ...this.hello, resume: "" };
      return 0;
    }
    // A page that slept between two attempts has not been trying all that time.
    this.failingFor += Math.min(now - (this.lastFailure ?? now), 3 * LONGEST_WAIT);
    this.lastFailure = now;
    if (!this.wasWelcomed || !PASSING.includes(code) || this.failingFor >= this.patience) {
      return undefined;
    }
    if (this.attempts++ === 0) return 0;
    // The random part keeps a restarted server's clients from all coming at once.
    const wait = Math.min(FIRST_WAIT * 2 ** (this.attempts - 2), LONGEST_WAIT);
    return wait * (0.5 + Math.random() / 2);
  }
}
