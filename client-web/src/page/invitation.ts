// What a page's address says about joining: ?name=Ann, ?room=den and #token=...
import type { Client } from "../client.js";
import type { Options } from "../options.js";
import { claimsOf } from "./claims.js";
import { element, mount } from "./overlay.js";
import { recall, remember } from "./tab-storage.js";

const KEY = "join-token";
// The server takes 64 bytes, and a letter has at most four.
const MAX_NAME_LETTERS = 16;

const parameter = (name: string): string | undefined =>
  new URLSearchParams(location.search).get(name)?.trim() || undefined;

/**
 * The given options, changed by this page's address. A join token there settles the role and the
 * room. It moves to the tab's storage, so that a copied link does not pass it on.
 */
export function invitation(options: Options): Options;
/** The options for the join token alone, if the page has one. */
export function invitation(): Pick<Options, "token" | "role"> | undefined;
export function invitation(options?: Options): Options | undefined {
  const token = joinToken();
  const role = claimsOf(token).role === "player" ? "player" : "spectator";
  if (!options) return token ? { token, role } : undefined;

  const named = { ...options, name: parameter("name") ?? options.name };
  if (token) return { ...named, token, role, room: undefined, mode: undefined };
  const room = parameter("room");
  if (!room) return named;
  return { ...named, room, mode: options.mode === "join_only" ? options.mode : undefined };
}

/** The address at which `invitation` leads others into this client's room, once it has one. */
export function roomLink({ status }: Client): string | undefined {
  if (!status.welcome) return undefined;
  const link = new URL(location.href);
  link.hash = "";
  link.searchParams.delete("name");
  link.searchParams.set("room", status.welcome.room);
  return link.href;
}

/**
 * The name in this page's address. Without one, or a join token, it shows a form that loads the
 * page again with a name.
 */
export function askName(): string | undefined {
  const name = parameter("name");
  if (name || joinToken()) return name;
  const field = Object.assign(element("input"), {
    name: "name",
    placeholder: "Your name",
    ariaLabel: "Your name",
    maxLength: MAX_NAME_LETTERS,
    required: true,
  });
  const form = mount(element("form", "tickwire-name", field, element("button", "", "Play")));
  form.onsubmit = (event) => {
    event.preventDefault();
    const address = new URL(location.href);
    address.searchParams.set("name", field.value);
    location.assign(address);
  };
  field.focus();
  return undefined;
}

let linkedBefore: string | undefined; // For a browser that stores nothing.

function joinToken(): string | undefined {
  addEventListener("hashchange", reloadForToken);
  const linked = linkedToken();
  if (linked) {
    linkedBefore = linked;
    remember(KEY, linked);
    history.replaceState(history.state, "", location.pathname + location.search);
  }
  return linkedBefore ?? recall(KEY);
}

function linkedToken(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get("token");
}

/** A link that differs from the open page only after the `#` does not load it again. */
function reloadForToken(): void {
  if (linkedToken()) location.reload();
}
