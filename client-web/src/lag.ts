/** A bad link to try a game on. In seconds, each way. */
export interface Lag {
  delay: number;
  /** Each message waits up to this much longer. */
  jitter: number;
}

/** One direction of such a link. Like TCP, it keeps the order. */
export class DelayLine {
  private readonly waiting: { due: number; deliver: () => void }[] = [];

  constructor(private readonly lag: Lag) {}

  pass(deliver: () => void): void {
    const wait = 1000 * (this.lag.delay + Math.random() * this.lag.jitter);
    if (wait <= 0 && this.waiting.length === 0) return deliver();
    this.waiting.push({ due: performance.now() + wait, deliver });
    if (this.waiting.length === 1) setTimeout(() => this.release(), wait);
  }

  private release(): void {
    while (this.waiting.length > 0) {
      const wait = this.waiting[0].due - performance.now();
      if (wait >= 1) return void setTimeout(() => this.release(), wait);
      this.waiting[0].deliver();
      this.waiting.shift();
    }
  }
}
