// Setting up a position by hand. Only the server can say whether a game could reach it.

import { NINE, placeOf } from "../game.js";
import { update } from "../state.js";
import { analysisQuery, openText } from "./analysis.js";

/**
 * Starts from the position that is shown.
 * @param {Analysis} analysis
 */
export function beginSetup(analysis) {
  const game = analysis.shown?.game;
  const side = analysis.variant === "VARIANT_CLASSIC" ? 3 : 9;
  const rows = game ? [...game.rows] : Array(side).fill(".".repeat(side));
  const turn = game?.turn === "MARK_O" ? "O" : "X";
  const board = String(game?.requiredBoard || "-");
  update(analysis, { setup: { rows, turn, board, tool: "X", problem: "" } });
}

/** @type {(setup: Setup, fields: Partial<Setup>) => void} */
export const changeSetup = (setup, fields) => update(setup, { problem: "", ...fields });

/** @type {(setup: Setup, move: Move) => void} */
export function applyTool(setup, move) {
  const [row, column] = placeOf(move);
  const rows = [...setup.rows];
  rows[row] = rows[row].slice(0, column) + setup.tool + rows[row].slice(column + 1);
  changeSetup(setup, { rows });
}

/** @param {Setup} setup */
export function clearSetup(setup) {
  const rows = setup.rows.map((row) => ".".repeat(row.length));
  changeSetup(setup, { rows, turn: "X", board: "-" });
}

/** @type {(analysis: Analysis, setup: Setup) => Promise<void>} */
export async function finishSetup(analysis, setup) {
  const classic = analysis.variant === "VARIANT_CLASSIC";
  const cellsOf = (/** @type {number} */ board) =>
    NINE.map((cell) => placeOf({ board, cell })).map(([row, column]) => setup.rows[row][column]);
  const boards = (classic ? [0] : NINE).map((board) => cellsOf(board).join(""));
  const position = [boards.join("/"), setup.turn, classic ? "" : setup.board].join(" ");
  const { tiebreak } = analysisQuery(analysis);
  const problem = await openText(analysis, { position, tiebreak, record: "" });
  update(setup, {
    problem: problem
      .replace("Give - for a free move", "Choose Any")
      .replace("Give its number", "Choose it"),
  });
}
