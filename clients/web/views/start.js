// The start screen. It remembers its settings, so one tap starts a game like the last.

import { isOwn, openSeeks, seek, seekTerms } from "../control/lobby.js";
import { clockOf, startGame } from "../control/start.js";
import { changeSettings, settings } from "../device.js";
import { h } from "../dom.js";
import { state } from "../state.js";
import { EXAMPLES, exampleView } from "./examples.js";
import { crowdInWords, lobbyView } from "./lobby.js";
import {
  button,
  checkbox,
  choices,
  clockChoices,
  form,
  nameField,
  problemView,
  tiebreakChoices,
  variantChoices,
  withValue,
} from "./parts.js";
import { clockInWords, settingsInWords } from "./words.js";

const LEVEL_NAMES = ["Beginner", "Casual", "Skilled", "Expert", "Master"];

/** @type {(setting: keyof Settings) => (value: string) => void} */
const setter = (setting) => (value) => changeSettings({ [setting]: value });

/** @param {string} level */
function levelView(level) {
  const text = `${level} · ${LEVEL_NAMES[Math.ceil(Number(level) / 2) - 1]}`;
  const range = { type: "range", min: 1, max: 10, value: level, "aria-valuetext": text };
  return h(
    "label.field.level",
    {},
    "Level",
    h("b", { "aria-hidden": "true" }, text),
    h("input", { ...range, oninput: withValue(setter("level")) }),
  );
}

/** @param {Settings} chosen */
function optionsView(chosen) {
  const { variant, opponent, side, clock, days, tiebreak } = chosen;
  const ultimate = variant === "VARIANT_ULTIMATE";
  const summary = [
    opponent !== "local" && (side === "random" ? "Either side" : `You play ${side.toUpperCase()}`),
    clockInWords(clockOf(chosen)),
    ultimate && tiebreak === "TIEBREAK_MOST_BOARDS" && "Most boards",
    opponent !== "local" && chosen.rated && "Rated",
  ];
  const sides = choices("Your side", side, setter("side"), [
    ["x", "X, first"],
    ["o", "O, second"],
    ["random", "Random"],
  ]);
  const clocks = clockChoices(clock, setter("clock"), [["none", "None"]]);
  const paces = choices("Time for each move", days, setter("days"), [
    ["1", "1 day"],
    ["3", "3 days"],
    ["7", "7 days"],
  ]);
  return h(
    "details",
    // A name that was refused must be in view.
    { open: (opponent === "computer" && state.startProblem?.aboutName) || null },
    h("summary", {}, "Options", h("small", {}, summary.filter(Boolean).join(" · "))),
    h(
      "div.stack",
      {},
      opponent === "computer" && nameField("Your name", "name"),
      opponent === "computer" &&
        state.startProblem?.aboutName &&
        problemView(state.startProblem.text),
      opponent !== "local" && sides,
      clocks,
      clock === "daily" && paces,
      ultimate && tiebreakChoices(tiebreak, setter("tiebreak")),
      opponent !== "local" &&
        checkbox("Rate this game: no takebacks or hints", chosen.rated, (rated) =>
          changeSettings({ rated }),
        ),
      checkbox("Rate my games against people online", chosen.ratedOnline, (ratedOnline) =>
        changeSettings({ ratedOnline }),
      ),
    ),
  );
}

/** @param {Home} home */
function findView(home) {
  const looking = openSeeks().some(
    (each) =>
      isOwn(each) && !each.opponentId && settingsInWords(each) === settingsInWords(seekTerms()),
  );
  const find = () => looking || seek();
  return h(
    "div.find",
    {},
    button("Find an opponent", find, "search", { "aria-disabled": String(looking) }),
    h("p.hint", {}, settingsInWords(seekTerms()), h("br"), crowdInWords(home)),
  );
}

/** @type {(chosen: Settings, home: Home) => View} */
function settingsView(chosen, home) {
  const { variant, opponent, level } = chosen;
  const opponents = choices("Opponent", opponent, setter("opponent"), [
    ["computer", "Computer", "computer"],
    ["friend", "Friend by link", "friend"],
    ["local", "Same screen", "local"],
  ]);
  const problem = state.startProblem;
  const names = [nameField("Name for X", "name"), nameField("Name for O", "secondName")];
  return form(
    "card.stack",
    () => startGame(),
    variantChoices(variant, setter("variant")),
    h("div.tiles", {}, opponents),
    opponent === "computer" && levelView(level),
    opponent === "friend" && nameField("Your name", "name"),
    opponent === "local" && h("div.pair", {}, names),
    opponent !== "computer" && problem?.aboutName && problemView(problem.text),
    optionsView(chosen),
    !problem?.aboutName && problemView(problem?.text),
    h("button.button.primary.large", {}, state.creating ? "Starting…" : "Play"),
    !home.room && findView(home),
  );
}

/** @param {Home} home */
export function startView(home) {
  const chosen = settings();
  const ultimate = chosen.variant === "VARIANT_ULTIMATE";
  const example = ultimate ? EXAMPLES.ultimate : EXAMPLES.classic;
  const pitch = ultimate
    ? "Each move picks the board that your opponent plays in. "
    : "Three in a line wins. For a deeper game, try Ultimate. ";
  const start = h(
    "div.start",
    {},
    h(
      "div.pitch",
      {},
      h("h1", {}, ultimate ? "Nine boards. One game." : "The game you know."),
      h("p", {}, pitch, h("a", { href: "./?view=rules" }, "Learn the rules")),
    ),
    settingsView(chosen, home),
    h("div.example", {}, exampleView(example, "An example of a game")),
  );
  if (!home.room) return [start, lobbyView(home)];
  const room = h(
    "div.card.stack.room",
    {},
    h("h1", {}, "A private room"),
    variantChoices(chosen.variant, setter("variant")),
    clockChoices(chosen.clock === "none" ? "blitz" : chosen.clock, setter("clock")),
    findView(home),
  );
  return [room, lobbyView(home)];
}
