// The form that makes a tournament. Its first settings suit an evening at a club.

import { createTournament } from "../control/organise.js";
import { h } from "../dom.js";
import { update } from "../state.js";
import * as parts from "./parts.js";

/** @param {TournamentForm} form */
export function organiseView(form) {
  const setter =
    (/** @type {keyof TournamentForm} */ field) => (/** @type {string | boolean} */ value) =>
      update(form, { [field]: value });
  const input = (/** @type {"name" | "startTime"} */ field, /** @type {object} */ props) =>
    h("input", { value: form[field], oninput: parts.withValue(setter(field)), ...props });
  const swiss = form.system === "TOURNAMENT_SYSTEM_SWISS";
  const rounds = ["3", "4", "5", "7", "9"].map(
    (count) => /** @type {[string, string]} */ ([count, count]),
  );
  return parts.form(
    "card.stack.room",
    () => createTournament(form),
    h("h1", {}, "New tournament"),
    h(
      "label.field",
      {},
      "Its name",
      input("name", { maxlength: 64, placeholder: "Optional", autocomplete: "off" }),
    ),
    parts.variantChoices(form.variant, setter("variant")),
    parts.choices("Who plays whom", form.system, setter("system"), [
      ["TOURNAMENT_SYSTEM_SWISS", "Swiss"],
      ["TOURNAMENT_SYSTEM_ROUND_ROBIN", "Everyone meets"],
    ]),
    h(
      "p.hint",
      {},
      swiss
        ? "Each round pairs players who have much the same score. Up to 512 can play."
        : "About as many rounds as there are players. Up to 32 can play.",
    ),
    swiss && parts.choices("Rounds", form.rounds, setter("rounds"), [["0", "Auto"], ...rounds]),
    parts.choices("Games in each round", form.games, setter("games"), [
      ["2", "Two, with sides swapped"],
      ["1", "One"],
    ]),
    parts.clockChoices(form.clock, setter("clock")),
    h(
      "label.field",
      {},
      "Start by itself at (optional)",
      input("startTime", { type: "datetime-local" }),
    ),
    parts.checkbox("Rated", form.rated, setter("rated")),
    parts.checkbox(
      form.room ? "List it in this room" : "List it in the public lobby",
      form.listed,
      setter("listed"),
    ),
    parts.problemView(form.problem),
    h("button.button.primary.large", {}, form.busy ? "Making it…" : "Make the tournament"),
  );
}
