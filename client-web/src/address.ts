const DEFAULT_HOST = "127.0.0.1";
const DEFAULT_PORT = "7778";

/** The build sets this to the module's own URL in the copy that the server serves. */
declare const SERVED_AT: string | undefined;

/** The WebSocket URL for `HOST:PORT` of the HTTP port, a URL, or by default the page's server. */
export function socketUrl(address?: string): string {
  const page = globalThis.location?.protocol.startsWith("http") ? location : undefined;
  const text = address ? withScheme(address, page) : defaultServer(page);
  if (!/^(http|ws)s?:\/\//i.test(text) || !URL.canParse(text)) {
    throw new TypeError(
      `address "${address}": expected HOST:PORT, such as localhost:7778, or a URL`,
    );
  }
  const url = new URL(text);
  if (url.pathname.endsWith("/")) url.pathname += "ws";
  return url.href.replace(/^http/, "ws");
}

/** A proxy may put the server under any path, so the root of the host would not do. */
function defaultServer(page?: Location): string {
  if (SERVED_AT?.startsWith("http")) return new URL("..", SERVED_AT).href;
  return page ? new URL(".", page.href).href : withScheme(DEFAULT_HOST);
}

function withScheme(address: string, page?: Location): string {
  if (address.includes("://")) return address;
  if (page && /^[./]/.test(address)) return new URL(address, page.href).href;
  // A lone number is a port, although a URL would take it for a host.
  const given = address.replace(/^:?(\d+)$/, `${page?.hostname ?? DEFAULT_HOST}:$1`);
  const [, host, path] = /^([^/]*)(.*)$/s.exec(given)!;
  const port = /:\d+$/.test(host) ? "" : `:${DEFAULT_PORT}`;
  return `${page?.protocol ?? "http:"}//${host}${port}${path}`;
}
