// The page's addresses. All are relative, so that a proxy may put the page under any path.

import { withQuery } from "./api.js";
import { recall } from "./device.js";

/** @type {(id: string) => string} */
export const gameLink = (id) => withQuery("./", { game: id });

/** @type {(id: string) => string} */
export const reviewLink = (id) => withQuery("./", { game: id, view: "review" });

/** @type {(query: PositionQuery, ply?: number) => string} */
export const analysisLink = (query, ply) =>
  withQuery("./", { view: "analysis", ...query, ply: ply?.toString() });

/**
 * A game's link for other people, on the server's public address if it has one.
 * @type {(id: string) => string}
 */
export const publicLink = (id) =>
  new URL(gameLink(id), recall("seats", id)?.webUrl || location.href).href;

/**
 * Goes to one of the page's screens, as the back button would.
 * @param {string} link
 */
export function navigate(link) {
  if (new URL(link, location.href).href !== location.href) history.pushState(null, "", link);
  dispatchEvent(new PopStateEvent("popstate"));
}
