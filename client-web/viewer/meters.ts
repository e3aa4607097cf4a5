import type { Client } from "../src/index.js";
import { find, setText } from "./dom.js";
import { Plot } from "./plot.js";

const SAMPLE_INTERVAL = 0.2;
// The seconds without a snapshot after which the world has stopped, as at the end of a replay.
const STOPPED = 1;

const latest =
  (unit: string, digits: number) =>
  (values: number[]): string =>
    `${values.at(-1)!.toFixed(digits)} ${unit}`;

/** The plots, and the figures in the header. */
export class Meters {
  private readonly step = new Plot("#step-plot", {
    color: "#ff9f43",
    span: 10,
    top: 0.2,
    caption: latest("ms", 2),
  });
  private readonly gaps = new Plot("#gap-plot", {
    color: "#48bfff",
    span: 2,
    top: 34,
    bars: true,
    caption: (values) => `max ${Math.max(...values).toFixed(0)} ms`,
  });
  private readonly bandwidth = new Plot("#bandwidth-plot", {
    color: "#3ddc97",
    span: 10,
    top: 1,
    caption: latest("kB/s", 1),
  });
  private readonly alpha = new Plot("#alpha-plot", {
    color: "#b08aff",
    span: 2,
    top: 1,
    caption: latest("", 2),
  });
  private client?: Client;
  private sampledAt = 0;
  private bytes = 0;
  private lastArrival?: number;

  update(client: Client): void {
    if (client !== this.client) this.watch(client);
    const { time, status, world } = client;
    this.alpha.add(time, world.alpha);
    this.alpha.draw();
    this.gaps.draw();

    const elapsed = time - this.sampledAt;
    if (elapsed < SAMPLE_INTERVAL) return;
    this.bandwidth.add(time, (status.bytesReceived - this.bytes) / 1000 / elapsed);
    if (status.stepSeconds !== undefined) this.step.add(time, status.stepSeconds * 1000);
    this.bandwidth.draw();
    this.step.draw();
    this.sampledAt = time;
    this.bytes = status.bytesReceived;
    client.ping();
    showFigures(client, time - (this.lastArrival ?? time));
  }

  private watch(client: Client): void {
    this.client = client;
    this.bytes = 0;
    this.lastArrival = undefined;
    client.onSnapshot = (_tick, arrival) => {
      if (this.lastArrival) this.gaps.add(arrival, (arrival - this.lastArrival) * 1000);
      this.lastArrival = arrival;
    };
  }
}

function showFigures(client: Client, silence: number): void {
  const { world, status } = client;
  const awake = world.moved.filter((body) => !body.state.asleep).length;
  setText(find("#tick"), world.toTick.toLocaleString());
  setText(find("#bodies"), world.bodies.size.toLocaleString());
  setText(find("#awake"), awake.toLocaleString());
  setText(find("#ping"), status.roundTrip ? `${(status.roundTrip * 1000).toFixed(0)} ms` : "–");
  const link = find("#link");
  setText(link, (link.dataset.state = linkState(client, silence)));
}

function linkState({ world, status }: Client, silence: number): string {
  if (status.closed) return "closed";
  if (status.reconnecting) return "reconnecting";
  if (!world.ready) return "connecting";
  if (silence > STOPPED) return "stopped";
  return world.game.paused ? "paused" : "live";
}
