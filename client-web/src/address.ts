const DEFAULT_HOST = "127.0.0.1";
const DEFAULT_PORT = "7778";

/** The WebSocket URL for `HOST:PORT` of the HTTP port, a URL, or by default the page's server. */
export function socketUrl(address?: string): string {
  const page = globalThis.location?.protocol.startsWith("http") ? location : undefined;
  // A lone number is a port, although a URL would take it for a host.
  const local = `${page?.hostname ?? DEFAULT_HOST}:$1`;
  const given = address?.replace(/^:?(\d+)$/, local) || (page?.origin ?? DEFAULT_HOST);
  const hasScheme = given.includes("://");
  const port = /:\d+(\/|$)/.test(given) ? "" : `:${DEFAULT_PORT}`;
  const text = hasScheme ? given : `${page?.protocol ?? "http:"}//${given}${port}`;
  if (!/^(http|ws)s?:\/\//i.test(text) || !URL.canParse(text)) {
    throw new TypeError(`address "${given}": expected HOST:PORT, such as localhost:7778, or a URL`);
  }
  const url = new URL(text);
  if (url.pathname === "/") url.pathname = "/ws";
  return url.href.replace(/^http/, "ws");
}
