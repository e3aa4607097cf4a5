/** What a join token says, unverified. It is empty for any other text, which the server refuses. */
export function claimsOf(token = ""): Record<string, unknown> {
  try {
    const claims = atob(token.split(".")[1].replaceAll("-", "+").replaceAll("_", "/"));
    return { ...(JSON.parse(claims) as object) };
  } catch {
    return {};
  }
}
