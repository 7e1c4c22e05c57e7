// The analysis board.

import * as control from "../control/analysis.js";
import { h } from "../dom.js";
import { isFinished, letterOf, writeMove } from "../game.js";
import { analysisLink, navigate } from "../links.js";
import { update } from "../state.js";
import { boardView, emptyBoardView, keysView } from "./board.js";
import { statusView } from "./game.js";
import { movesView } from "./moves.js";
import { button, copyButton, form, tiebreakChoices, variantChoices, withValue } from "./parts.js";
import { scoreInWords, situation } from "./words.js";

/** @param {Analysis} analysis */
function analysisStatusView({ shown, scores }) {
  const game = shown?.game;
  if (!game) {
    return statusView("MARK_UNSPECIFIED", "Analysis", scores ? "No position." : "Loading…");
  }
  if (isFinished(game)) {
    const title = game.result === "GAME_RESULT_DRAW" ? "Draw" : `${letterOf(game.winner)} wins`;
    return statusView(game.winner, title, situation(game), game);
  }
  const best = scores?.[0];
  const waiting = scores ? "No scores." : "Thinking…";
  const detail = best ? `Best is ${writeMove(best.move)} (${scoreInWords(best)}).` : waiting;
  return statusView(game.turn, `${letterOf(game.turn)} to move`, detail, game);
}

/** @param {Analysis} analysis */
function pasteView(analysis) {
  const field = h("textarea", {
    rows: 2,
    value: analysis.pasted,
    placeholder: "55 53 35 …",
    spellcheck: "false",
    autocapitalize: "off",
    "aria-invalid": String(!!analysis.problem),
    oninput: withValue((pasted) => update(analysis, { pasted, problem: "" })),
  });
  return form(
    "paste",
    () => control.loadPasted(analysis),
    h("label.field", {}, "Paste a record or a position", field),
    h("button.button", {}, "Load"),
    analysis.problem && h("p.problem", { role: "alert" }, analysis.problem),
  );
}

/** @param {Analysis} analysis */
export function analysisView(analysis) {
  const { shown, moves, ply, scores } = analysis;
  const query = control.analysisQuery(analysis, ply);
  const variant = shown?.game.variant ?? analysis.variant;
  const show = (/** @type {number} */ wanted) => control.showAnalysisPly(analysis, wanted);
  const startAfresh = (/** @type {string} */ chosen) => {
    const fresh = { variant: /** @type {Variant} */ (chosen), position: "", record: "" };
    navigate(analysisLink({ ...query, ...fresh }));
  };
  const setTiebreak = (/** @type {string} */ chosen) =>
    control.changeAnalysis(analysis, { tiebreak: /** @type {Tiebreak} */ (chosen) });
  const options = {
    onPlay: (/** @type {Move} */ move) => control.tryMove(analysis, move),
    sendsTo: shown?.sendsTo,
    scores: scores ?? undefined,
  };
  // Moves from a pasted position are no record, which always starts from the empty board.
  const hasRecord = query.record && !query.position;
  return h(
    "div.table.study",
    {},
    analysisStatusView(analysis),
    h("div.stage", {}, shown ? boardView(shown.game, options) : emptyBoardView()),
    h(
      "div.panel",
      {},
      h(
        "div.actions",
        {},
        button("Undo", () => show(ply - 1), "undo", { "aria-disabled": String(ply === 0) }),
        button("Clear", () => startAfresh(variant), "X"),
      ),
      h("p.hint", {}, "A score is the mover's expected result in percent. W, D and L are proven."),
      movesView(moves, ply, show, { oFirst: / o/i.test(analysis.position) }),
      h(
        "div.actions",
        {},
        hasRecord && copyButton("Copy record", query.record),
        shown && copyButton("Copy position", shown.position),
      ),
      pasteView(analysis),
      variantChoices(variant, startAfresh),
      variant === "VARIANT_ULTIMATE" && tiebreakChoices(analysis.tiebreak, setTiebreak),
    ),
    keysView(),
  );
}
