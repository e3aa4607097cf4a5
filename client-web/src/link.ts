import { joined } from "./framing.js";
import type * as pb from "./generated/pb.js";
import { DelayLine, type Lag } from "./lag.js";
import type { Init } from "./schema/fields.js";
import { Closed, Session } from "./session.js";

/** The client's own clock, in seconds. Nothing is shared with the server's. */
export const clock = (): number => performance.now() / 1000;

export interface LinkOptions {
  url: string;
  hello: Init<pb.Hello>;
  timeout: number;
  lag: Lag;
  /** Seconds to wait before connecting. What is sent meanwhile is kept. */
  wait: number;
  onBytes(count: number): void;
  /** What it throws ends the connection. */
  onMessage(message: pb.ServerMessage, arrival: number): void;
  onClosed(reason: Closed): void;
}

/** One connection: a Session on a WebSocket and a clock. */
export class Link {
  readonly session: Session;
  private readonly upstream: DelayLine;
  private readonly downstream: DelayLine;
  private readonly unsent: Uint8Array<ArrayBuffer>[] = [];
  private socket?: WebSocket;
  private timer: ReturnType<typeof setTimeout>;
  private isOver = false;

  constructor(private readonly options: LinkOptions) {
    const { url, hello, timeout, lag, wait } = options;
    this.upstream = new DelayLine(lag);
    this.downstream = new DelayLine(lag);
    this.session = new Session(hello, (bytes) => this.write(bytes), timeout, clock() + wait, url);
    this.timer = setTimeout(() => this.guard(() => this.connect()), wait * 1000);
  }

  /** Ends it without calling `onClosed`. What has been sent still goes out. */
  close(): void {
    this.isOver = true;
    clearTimeout(this.timer);
    this.flush();
    this.upstream.pass(() => this.socket?.close());
  }

  private connect(): void {
    const socket = (this.socket = new WebSocket(this.options.url));
    const isSecure = this.options.url.startsWith("wss:");
    const tls = isSecure ? "TLS with a trusted certificate" : "no TLS (or else use wss://)";
    // A browser does not say why.
    let failure = `cannot connect to ${this.options.url}: check that it is a running server's HTTP port, that it speaks ${tls}, and that it allows this page's origin`;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      failure = "the connection was lost";
      this.flush();
    };
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) =>
      this.downstream.pass(() => this.guard(() => this.receive(new Uint8Array(data))));
    socket.onclose = socket.onerror = () =>
      this.downstream.pass(() => this.fail(new Closed(failure, "lost")));
    const expire = (): void => this.guard(() => this.session.expire(clock()));
    this.timer = setInterval(expire, Session.EXPIRE_INTERVAL * 1000);
  }

  /** All that is sent in one go shares a WebSocket message, since each costs a system call. */
  private write(bytes: Uint8Array<ArrayBuffer>): void {
    if (this.unsent.push(bytes) === 1) queueMicrotask(() => this.flush());
  }

  private flush(): void {
    const { socket, unsent } = this;
    if (!socket || socket.readyState === socket.CONNECTING || unsent.length === 0) return;
    const bytes = joined(unsent.splice(0));
    this.upstream.pass(() => socket.readyState === socket.OPEN && socket.send(bytes));
  }

  private receive(bytes: Uint8Array): void {
    const now = clock();
    this.options.onBytes(bytes.length);
    for (const message of this.session.receive(bytes, now)) this.options.onMessage(message, now);
    // A hidden tab gets messages on time but not timers, and must still acknowledge.
    this.session.expire(now);
  }

  private guard(action: () => void): void {
    try {
      if (!this.isOver) action();
    } catch (error) {
      this.fail(error instanceof Closed ? error : new Closed((error as Error).message));
    }
  }

  private fail(reason: Closed): void {
    if (this.isOver) return;
    this.close();
    this.options.onClosed(reason);
  }
}
