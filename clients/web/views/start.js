// The start screen. It remembers its settings, so one tap starts a game like the last.

import { clockOf, startGame } from "../control/start.js";
import { changeSettings, settings } from "../device.js";
import { h } from "../dom.js";
import { state } from "../state.js";
import { EXAMPLES, exampleView } from "./examples.js";
import {
  choices,
  form,
  nameField,
  problemView,
  tiebreakChoices,
  variantChoices,
  withValue,
} from "./parts.js";
import { clockInWords } from "./words.js";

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
  ];
  const sides = choices("Your side", side, setter("side"), [
    ["x", "X, first"],
    ["o", "O, second"],
    ["random", "Random"],
  ]);
  const clocks = choices("Clock: minutes + seconds a move", clock, setter("clock"), [
    ["none", "None"],
    ["bullet", "1+1"],
    ["blitz", "3+2"],
    ["rapid", "10+5"],
    ["daily", "Daily"],
  ]);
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
    ),
  );
}

/** @param {Settings} chosen */
function settingsView(chosen) {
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
    startGame,
    variantChoices(variant, setter("variant")),
    h("div.tiles", {}, opponents),
    opponent === "computer" && levelView(level),
    opponent === "friend" && nameField("Your name", "name"),
    opponent === "local" && h("div.pair", {}, names),
    opponent !== "computer" && problem?.aboutName && problemView(problem.text),
    optionsView(chosen),
    !problem?.aboutName && problemView(problem?.text),
    h("button.button.primary.large", {}, state.creating ? "Starting…" : "Play"),
  );
}

export function startView() {
  const chosen = settings();
  const ultimate = chosen.variant === "VARIANT_ULTIMATE";
  const example = ultimate ? EXAMPLES.ultimate : EXAMPLES.classic;
  const pitch = ultimate
    ? "Each move picks the board that your opponent plays in. "
    : "Three in a line wins. For a deeper game, try Ultimate. ";
  return h(
    "div.start",
    {},
    h(
      "div.pitch",
      {},
      h("h1", {}, ultimate ? "Nine boards. One game." : "The game you know."),
      h("p", {}, pitch, h("a", { href: "./?view=rules" }, "Learn the rules")),
    ),
    settingsView(chosen),
    h("div.example", {}, exampleView(example, "An example of a game")),
  );
}
