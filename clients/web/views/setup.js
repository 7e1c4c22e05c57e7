// The editor in which a position is set up.

import { applyTool, changeSetup, clearSetup, finishSetup } from "../control/setup.js";
import { h } from "../dom.js";
import { NINE } from "../game.js";
import { update } from "../state.js";
import { boardView } from "./board.js";
import { button, choices, PRIMARY, problemView, statusView } from "./parts.js";

/** @type {(analysis: Analysis, setup: Setup) => View} */
export function setupView(analysis, setup) {
  const ultimate = analysis.variant === "VARIANT_ULTIMATE";
  const setter = (/** @type {keyof Setup} */ field) => (/** @type {string} */ value) =>
    changeSetup(setup, { [field]: value });
  /** @type {Drawable} */
  const position = {
    rows: setup.rows,
    boards: ultimate ? NINE.map(() => "BOARD_STATE_OPEN") : [],
    turn: setup.tool === "O" ? "MARK_O" : "MARK_X",
    winner: "MARK_UNSPECIFIED",
    requiredBoard: 0,
    legalMoves: [],
    winningLine: [],
    record: "",
  };
  /** @type {[string, string][]} */
  const sides = [
    ["X", "X"],
    ["O", "O"],
  ];
  const boards = NINE.map((board) => /** @type {[string, string]} */ ([`${board}`, `${board}`]));
  return h(
    "div.table.study",
    {},
    statusView("MARK_UNSPECIFIED", "Set up a position", "Choose a mark, and tap its cells."),
    h("div.stage", {}, boardView(position, { onEdit: (move) => applyTool(setup, move) })),
    h(
      "div.panel",
      {},
      choices("Place", setup.tool, setter("tool"), [...sides, [".", "Nothing"]]),
      choices("To move", setup.turn, setter("turn"), sides),
      ultimate && choices("In board", setup.board, setter("board"), [["-", "Any"], ...boards]),
      h(
        "div.actions",
        {},
        button("Analyse", () => finishSetup(analysis, setup), "check", PRIMARY),
        button("Empty", () => clearSetup(setup), "X"),
        button("Cancel", () => update(analysis, { setup: null }), undefined, {
          "data-escape": true,
        }),
      ),
      problemView(setup.problem),
    ),
  );
}
