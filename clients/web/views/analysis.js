// The analysis board.

import * as control from "../control/analysis.js";
import { askFirst } from "../control/dialogs.js";
import { beginSetup } from "../control/setup.js";
import { h } from "../dom.js";
import { isFinished, letterOf, writeMove } from "../game.js";
import { analysisLink, navigate } from "../links.js";
import { state, update } from "../state.js";
import { isMainLine } from "../tree.js";
import { boardView, emptyBoardView, keysView } from "./board.js";
import { stepsView, treeView } from "./moves.js";
import * as parts from "./parts.js";
import { lastMoveInWords, scoreInWords, situation } from "./words.js";

const { button, statusView } = parts;

/** @param {Analysis} analysis */
function analysisStatusView({ shown, scores, failure }) {
  const game = shown?.game;
  if (!game) return statusView("MARK_UNSPECIFIED", "Analysis", failure?.text ?? "Loading…");
  const spoken = lastMoveInWords(game);
  if (isFinished(game)) {
    const title = game.result === "GAME_RESULT_DRAW" ? "Draw" : `${letterOf(game.winner)} wins`;
    return statusView(game.winner, title, failure?.text ?? situation(game), spoken);
  }
  const best = scores?.[0];
  const detail = best ? `Best is ${writeMove(best.move)} (${scoreInWords(best)}).` : "Thinking…";
  return statusView(game.turn, `${letterOf(game.turn)} to move`, failure?.text ?? detail, spoken);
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
    oninput: parts.withValue((pasted) => update(analysis, { pasted, problem: "" })),
  });
  return parts.form(
    "paste",
    () => control.loadPasted(analysis),
    h("label.field", {}, "Paste a record or a position", field),
    h("button.button", {}, "Load"),
    parts.problemView(analysis.problem),
  );
}

/** @param {Analysis} analysis */
function editingView(analysis) {
  const { variant, tiebreak, tree, moves, ply } = analysis;
  const askToDelete = () =>
    askFirst({
      text: `Delete move ${ply} and all that follows it?`,
      yes: "Yes, delete",
      no: "Keep it",
      danger: true,
      act: () => control.deleteFromHere(analysis),
    });
  return h(
    "div.actions",
    {},
    button("New board", () => navigate(analysisLink({ variant, tiebreak })), "plus"),
    button("Set up", () => beginSetup(analysis), "classic"),
    button("Delete move", () => ply > 0 && askToDelete(), "X", {
      "aria-disabled": String(ply === 0),
    }),
    !isMainLine(tree, moves) &&
      button("Make main line", () => control.makeMainLine(analysis), "star"),
  );
}

/** @param {Analysis} analysis */
function copyingView(analysis) {
  const label = "Copy position";
  const copyPosition = () => control.copyPosition(analysis, label);
  return h(
    "div.actions",
    {},
    analysis.moves.length > 0 && parts.copyButton("Copy record", control.recordText(analysis)),
    button(label, copyPosition, state.copied === label ? "check" : "copy"),
  );
}

/** @param {Analysis} analysis */
export function analysisView(analysis) {
  const { shown, variant, moves, ply, scores, pending, failure } = analysis;
  const switchVariant = (/** @type {string} */ chosen) =>
    navigate(analysisLink({ variant: /** @type {Variant} */ (chosen) }));
  const setTiebreak = (/** @type {string} */ chosen) =>
    control.changeAnalysis(analysis, { tiebreak: /** @type {Tiebreak} */ (chosen) });
  const options = {
    onPlay: analysis.loading ? undefined : control.tryMove.bind(null, analysis),
    sendsTo: shown?.sendsTo,
    scores: scores ?? undefined,
    pending,
  };
  const tree = treeView(analysis.tree, control.shownLine(analysis), {
    show: (line) => control.showLine(analysis, line),
    oFirst: / o/i.test(analysis.position),
  });
  return h(
    "div.table.study",
    {},
    analysisStatusView(analysis),
    h("div.stage", {}, h("div", {}, shown ? boardView(shown.game, options) : emptyBoardView())),
    h(
      "div.panel",
      {},
      failure?.mayPass && button("Try again", () => control.load(analysis), "again"),
      stepsView(ply, moves.length, (wanted) => control.showAnalysisPly(analysis, wanted)),
      tree,
      h("p.hint", {}, "A score is the mover's expected result in percent. W, D and L are proven."),
      editingView(analysis),
      copyingView(analysis),
      pasteView(analysis),
      parts.variantChoices(variant, switchVariant),
      variant === "VARIANT_ULTIMATE" && parts.tiebreakChoices(analysis.tiebreak, setTiebreak),
    ),
    keysView(),
  );
}
