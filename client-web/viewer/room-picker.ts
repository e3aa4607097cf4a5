import type { pb } from "../src/index.js";
import type { Connection } from "./connection.js";
import { find, make } from "./dom.js";

const REFRESH_MS = 2000;
const MANY_SEATS = 1000; // As good as no limit.
const NEW_ROOM = "new:"; // No room's name holds a colon.

export class RoomPicker {
  private readonly select = find<HTMLSelectElement>("#rooms");
  private shown = "";
  private welcome?: pb.Welcome;

  constructor(private readonly connection: Connection) {
    this.select.onchange = () => {
      const { value } = this.select;
      if (value.startsWith(NEW_ROOM)) connection.create(value.slice(NEW_ROOM.length));
      else connection.join(value);
      this.shown = "";
      this.select.blur();
    };
    setInterval(() => this.refresh(), REFRESH_MS);
  }

  update(): void {
    const { client, isMoving } = this.connection;
    // After a refusal it is the same room as before, which the list must show again.
    const settled = isMoving ? undefined : client.status.welcome;
    if (settled !== this.welcome) this.refresh();
    this.welcome = settled;
  }

  private refresh(): void {
    const { client, isMoving } = this.connection;
    if (!client.status.welcome || client.status.reconnecting || isMoving || document.hidden) return;
    const { room } = client.status.welcome;
    client.listRooms().then(
      (list) => this.show(list, room),
      () => {}, // The header already says that the link is lost.
    );
  }

  private show({ rooms, scenes }: pb.RoomList, current: string): void {
    const labels = new Map(rooms.map((room) => [room.name, describe(room)]));
    if (!labels.has(current)) labels.set(current, current);
    // Refilling it would close it under the pointer.
    const signature = JSON.stringify([[...labels], scenes, current]);
    if (signature === this.shown) return;
    this.shown = signature;

    const group = (label: string, options: HTMLOptionElement[]): HTMLElement => {
      const element = Object.assign(make("optgroup"), { label, hidden: options.length === 0 });
      element.append(...options);
      return element;
    };
    this.select.replaceChildren(
      group(
        "Rooms",
        [...labels].map(([name, label]) => new Option(label, name)),
      ),
      group(
        "New room",
        scenes.map((scene) => new Option(scene, NEW_ROOM + scene)),
      ),
    );
    this.select.value = current;
  }
}

function describe({ name, scene, players, seats }: pb.RoomInfo): string {
  const taken = seats < MANY_SEATS ? `${players}/${seats}` : `${players}`;
  return [name, scene, players > 0 && `${taken} playing`].filter(Boolean).join(" · ");
}
