import { Closed } from "./session.js";
import { type Update, absorb } from "./update.js";

// Beyond this many, the oldest updates merge, so that a hidden tab needs no more memory.
const MAX_UPDATES = 64;
// Events and removals cannot merge away. Rather than lose one, the connection is closed.
const MAX_UNREAD = 1_000_000;

const unread = ({ events, removed, destroyed }: Update): number =>
  events.length + removed.length + destroyed.length;

/** The updates that wait for the game's next frame. */
export class Inbox {
  private updates: Update[] = [];

  /** Throws Closed. */
  add(update: Update): void {
    if (this.updates.at(-1)?.epoch !== update.epoch) this.updates = [];
    this.updates.push(update);
    if (this.updates.length <= MAX_UPDATES) return;

    // Half at a time and newest first, so that the oldest, which may be large, is seldom touched.
    for (let index = this.updates.length - MAX_UPDATES / 2; index > 0; --index) {
      if (this.updates[index].first) continue;
      absorb(this.updates[index - 1], this.updates.splice(index, 1)[0]);
    }
    if (this.updates.some((merged) => unread(merged) > MAX_UNREAD)) {
      this.updates = [];
      throw new Closed("a million events piled up while the game did not call update()", "lost");
    }
  }

  take(): Update[] {
    return this.updates.splice(0);
  }
}
