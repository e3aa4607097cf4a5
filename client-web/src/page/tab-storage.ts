// The tab's own storage, which outlives a reload. A browser that blocks cookies throws at any use
// of it, as does a sandboxed frame, and the game must run there too.

export function recall<T>(key: string): T | undefined {
  try {
    return (JSON.parse(sessionStorage.getItem(`tickwire-${key}`)!) as T | null) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(key: string, value: unknown): void {
  try {
    sessionStorage.setItem(`tickwire-${key}`, JSON.stringify(value));
  } catch {
    // The next page then starts afresh.
  }
}
