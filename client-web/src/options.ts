import type * as pb from "./generated/pb.js";
import type { Lag } from "./lag.js";
import type { Interpolation } from "./render-clock.js";

/** The fields that a client chooses of its hello: `role`, `room`, `name` and so on. */
type Greeting = Partial<Omit<pb.Hello, "version" | "resumable" | "answersProbes">>;

export interface Options extends Greeting {
  /** HOST:PORT of the HTTP port, or a URL. Default: the page's own server, or 127.0.0.1:7778. */
  address?: string;
  /** Default `latest`. */
  interpolation?: Interpolation;
  /** Whether the player's own character is drawn ahead of the server. Default true. */
  predict?: boolean;
  /** The seconds that the server may stay silent. Default 10. */
  timeout?: number;
  /** The seconds to go on trying after a link is lost, or 0 for never. Default 30. */
  reconnectFor?: number;
  /** Whether closing or reloading the page gives up the seat. Default true. */
  leaveWithPage?: boolean;
  lag?: Partial<Lag>;
}
