import { Client, type Init, type Options, invitation, type pb } from "../src/index.js";
import { find, notify } from "./dom.js";

const TOKEN_KEY = "tickwire-admin-token";

/** The viewer's client, which is replaced on a change of room or of role. */
export class Connection {
  client: Client;
  private room = new URLSearchParams(location.search).get("room") ?? "";
  private token = sessionStorage.getItem(TOKEN_KEY) ?? "";
  private readonly joinToken = invitation()?.token;
  private welcome?: pb.Welcome;
  private reported?: Error;

  constructor() {
    this.client = this.connect();
    const login = find<HTMLDialogElement>("#login");
    const field = find<HTMLInputElement>("#token");
    find("#admin").onclick = () => (this.token ? this.signIn("") : login.showModal());
    find("#cancel").onclick = () => login.close();
    login.onsubmit = () => this.signIn(field.value.trim());
    login.onclose = () => (field.value = "");
  }

  get isAdmin(): boolean {
    return this.client.status.welcome?.role === "admin";
  }

  join(room: string): void {
    this.room = room;
    this.replace();
  }

  create(scene: string): void {
    this.replace({ room: "", scene, mode: "create_only" });
  }

  /** Shows a refusal instead of throwing it. */
  async send(command: Init<pb.Command>): Promise<void> {
    await this.client.send(command).catch((error: Error) => notify(error.message));
  }

  update(): void {
    this.client.update();
    const { welcome, closed, reconnecting } = this.client.status;
    if (welcome && welcome !== this.welcome) this.remember(welcome);

    const trouble = closed ?? reconnecting;
    if (trouble === this.reported) return;
    if (closed?.code === "unauthorized" && this.token) this.signIn("");
    else if (closed?.code === "no_such_room" && this.room) this.join("");
    this.reported = this.client.status.closed ?? this.client.status.reconnecting;
    notify(trouble?.message ?? "", this.reported !== undefined);
  }

  private remember(welcome: pb.Welcome): void {
    const { room } = welcome;
    this.welcome = welcome;
    this.room = room;
    history.replaceState(null, "", room === "default" ? location.pathname : `?room=${room}`);
  }

  private signIn(token: string): void {
    this.token = token;
    sessionStorage.setItem(TOKEN_KEY, token);
    this.replace();
  }

  private replace(options?: Options): void {
    this.client.leave();
    this.client = this.connect(options);
  }

  private connect(options?: Options): Client {
    return new Client({
      address: new URL("ws", location.href).href,
      role: this.token ? "admin" : "spectator",
      token: this.token || this.joinToken,
      room: this.room,
      mode: "join_only",
      reconnectFor: Infinity,
      ...options,
    });
  }
}
