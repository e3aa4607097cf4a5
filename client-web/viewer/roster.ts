import { type Camera, Scene } from "three";
import { CSS2DObject, CSS2DRenderer } from "three/addons/renderers/CSS2DRenderer.js";

import type { Body, Replica, pb } from "../src/index.js";
import { rowsOf } from "./describe.js";
import { find, make, setRows } from "./dom.js";

// A crowd of load-test bots would drown the page.
const MAX_SHOWN = 50;

/** The players, as a list and as names over their avatars, and the room's state. */
export class Roster {
  private readonly renderer = new CSS2DRenderer({ element: find("#labels") });
  private readonly labels = new Scene();
  private players: pb.Player[] = [];
  private world?: Replica;

  constructor(private readonly onChosen: (avatar?: Body) => void) {}

  update(world: Replica, camera: Camera): void {
    const isNews = (event: pb.Event): unknown => event.joined ?? event.left ?? event.playerChanged;
    if (world !== this.world || world.events.some(isNews)) this.list(world);
    const rows = rowsOf(world.game.values);
    find("#values").hidden = rows.length === 0;
    setRows(find("#values dl"), rows);

    this.labels.children.forEach((label, index) => {
      const avatar = world.avatarOf(this.players[index].id);
      label.visible = avatar !== undefined;
      if (avatar) label.position.fromArray(avatar.pose.position).y += headroom(avatar);
    });
    this.renderer.setSize(innerWidth, innerHeight);
    this.renderer.render(this.labels, camera);
  }

  private list(world: Replica): void {
    this.world = world;
    this.players = [...world.game.players.values()].slice(0, MAX_SHOWN);
    this.labels.clear();
    const items = this.players.map((player) => {
      const name = (player.name || `Player ${player.id}`) + (player.away ? " (away)" : "");
      this.labels.add(new CSS2DObject(make("span", name)));
      const button = make("button", name);
      button.onclick = () => this.onChosen(world.avatarOf(player.id));
      const item = make("li");
      item.append(button);
      return item;
    });
    const others = world.game.players.size - items.length;
    if (others > 0) items.push(make("li", `and ${others} more`));
    find("#players ul").replaceChildren(...items);
    find("#players").hidden = items.length === 0;
  }
}

function headroom({ definition: { shape } }: Body): number {
  const height = (shape?.capsule ?? shape?.cylinder)?.height ?? shape?.box?.size[1];
  return 0.4 + (height ? height / 2 : (shape?.sphere?.radius ?? 1));
}
