// The ladder, and the graph of a player's rating.

import { loadMoreRungs, showLadder } from "../control/ratings.js";
import { recall } from "../device.js";
import { h } from "../dom.js";
import { playerLink } from "../links.js";
import { counted, ratingInWords, whoInWords } from "./club-words.js";
import { button, choices, tableView, variantChoices } from "./parts.js";
import { variantName } from "./words.js";

const WIDTH = 300;
const HEIGHT = 80;

/** @param {RatingChange[]} changes */
function graphView(changes) {
  const values = [changes[0].value - changes[0].change, ...changes.map((each) => each.value)];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const points = values.map((value, index) => {
    const height = high > low ? (value - low) / (high - low) : 0.5;
    return `${(WIDTH * index) / changes.length} ${HEIGHT * (1 - height)}`;
  });
  const range = `Between ${Math.round(low)} and ${Math.round(high)} in the last ${counted(changes.length, "game")}`;
  const props = {
    viewBox: `-3 -3 ${WIDTH + 6} ${HEIGHT + 6}`,
    role: "img",
    "aria-label": "Graph of the rating",
  };
  return [h("svg.trend", props, h("path", { d: `M${points.join("L")}` })), h("p.hint", {}, range)];
}

/** @type {(page: PlayerPage) => View[]} */
export const ratingViews = ({ profile, history }) =>
  (profile?.ratings ?? []).map((rating) => {
    const changes = history.get(rating.variant) ?? [];
    return h(
      "section.card.stack",
      { key: rating.variant },
      h("h2", {}, `${variantName(rating.variant)}: ${ratingInWords(rating)}`),
      changes.length > 0 && graphView(changes),
    );
  });

/** @param {Ladder} ladder */
function rungsView({ profiles, variant }) {
  if (!profiles) return h("p.loading", {}, "Loading the ladder…");
  if (profiles.length === 0)
    return h("p", {}, "Nobody is on this ladder yet. One rated game is enough.");
  const rows = profiles.map((profile, index) => {
    const rating = profile.ratings.find((each) => each.variant === variant);
    const name = h("a", { href: playerLink(profile.id) }, whoInWords(profile));
    const cells = [`${index + 1}`, name, rating && ratingInWords(rating), `${rating?.games ?? 0}`];
    return { key: profile.id, own: profile.id === recall("player")?.id, cells };
  });
  return [
    tableView(["Rank", "Player", "Rating", "Games"], rows),
    h("p.hint", {}, "A rating with “?” comes from too few games to be sure."),
  ];
}

/** @param {Ladder} ladder */
export function ladderView(ladder) {
  const { variant, engines } = ladder;
  return h(
    "div.card.stack.room",
    {},
    h("h1", {}, "Ladder"),
    variantChoices(variant, (chosen) => showLadder(/** @type {Variant} */ (chosen), engines)),
    choices("Players", String(engines), (chosen) => showLadder(variant, chosen === "true"), [
      ["false", "People"],
      ["true", "Engines"],
    ]),
    rungsView(ladder),
    ladder.nextPageToken && button("Show more", () => loadMoreRungs(ladder)),
  );
}
