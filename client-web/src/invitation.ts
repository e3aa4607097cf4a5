import type { Options } from "./options.js";

const KEY = "tickwire-join-token";

/**
 * The options for the join token in this page's address, as in `/#token=...`, if it has one.
 * The token moves from the address to the tab's storage, so that a copied link does not pass it on.
 */
export function invitation(): Pick<Options, "token" | "role"> | undefined {
  addEventListener("hashchange", reloadForToken);
  const linked = linkedToken();
  if (linked) {
    sessionStorage.setItem(KEY, linked);
    history.replaceState(history.state, "", location.pathname + location.search);
  }
  const token = sessionStorage.getItem(KEY);
  return token ? { token, role: isForPlayer(token) ? "player" : "spectator" } : undefined;
}

function linkedToken(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get("token");
}

/** A link that differs from the open page only after the `#` does not load it again. */
function reloadForToken(): void {
  if (linkedToken()) location.reload();
}

function isForPlayer(token: string): boolean {
  try {
    const claims = atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"));
    return (JSON.parse(claims) as { role?: unknown }).role === "player";
  } catch {
    return false; // The server will say what is wrong with it.
  }
}
