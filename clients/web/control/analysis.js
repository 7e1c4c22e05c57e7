// The analysis board. Its moves are kept in the address, so that it can be reloaded and shared.

import { get, Refusal, withQuery } from "../api.js";
import { isFinished, writeMove } from "../game.js";
import { analysisLink, navigate } from "../links.js";
import { report, state, update } from "../state.js";
import { positionPath } from "./positions.js";

const THINKING_TIME = "0.5s";
const LONGEST_PASTE = 2000;

/** Aborted when the board changes or is left, since its answers are then of no use. */
let loading = new AbortController();

/** @type {(analysis: Analysis, ply?: number) => PositionQuery} */
export const analysisQuery = ({ variant, tiebreak, position, moves }, ply = moves.length) => ({
  variant,
  tiebreak: variant === "VARIANT_ULTIMATE" ? tiebreak : "TIEBREAK_NONE",
  position,
  record: moves.slice(0, ply).join(" "),
});

/** @param {Analysis} analysis */
async function load(analysis) {
  loading.abort();
  loading = new AbortController();
  const { signal } = loading;
  update(analysis, { loading: true, scores: null });
  try {
    /** @type {Description} */
    const shown = await get(positionPath(analysisQuery(analysis, analysis.ply)), signal);
    update(analysis, { shown, loading: false });
    if (isFinished(shown.game)) return;
    const path = withQuery("v1/analysis", {
      tiebreak: shown.game.tiebreak,
      position: shown.position,
      allMoves: true,
      timeBudget: THINKING_TIME,
    });
    /** @type {{moves: ScoredMove[]}} */
    const { moves } = await get(path, signal);
    update(analysis, { scores: moves });
  } catch (error) {
    if (error instanceof Refusal) update(analysis, { scores: [] });
    report(error);
  }
}

/** @type {(query: URLSearchParams, signal: AbortSignal) => void} */
export function openAnalysis(query, signal) {
  const moves = (query.get("record") ?? "").split(" ").filter(Boolean);
  const ply = Number.parseInt(query.get("ply") ?? "", 10);
  const mostBoards = query.get("tiebreak") === "TIEBREAK_MOST_BOARDS";
  /** @type {Analysis} */
  const analysis = {
    variant: query.get("variant") === "VARIANT_CLASSIC" ? "VARIANT_CLASSIC" : "VARIANT_ULTIMATE",
    tiebreak: mostBoards ? "TIEBREAK_MOST_BOARDS" : "TIEBREAK_NONE",
    position: query.get("position") ?? "",
    moves,
    ply: ply >= 0 && ply < moves.length ? ply : moves.length,
    shown: null,
    loading: true,
    scores: null,
    pasted: "",
    problem: "",
  };
  signal.addEventListener("abort", () => loading.abort());
  update(state, { analysis });
  load(analysis);
}

/** @type {(analysis: Analysis, fields: Partial<Analysis>) => void} */
export function changeAnalysis(analysis, fields) {
  update(analysis, fields);
  load(analysis);
  history.replaceState(null, "", analysisLink(analysisQuery(analysis), analysis.ply));
}

/** @type {(analysis: Analysis, wanted: number) => void} */
export function showAnalysisPly(analysis, wanted) {
  const ply = Math.min(Math.max(wanted, 0), analysis.moves.length);
  if (ply !== analysis.ply) changeAnalysis(analysis, { ply });
}

/**
 * Plays a move. The moves after it stay only if it is the one that came next.
 * @type {(analysis: Analysis, move: Move) => void}
 */
export function tryMove(analysis, move) {
  const { moves, ply } = analysis;
  if (analysis.loading) return;
  const text = writeMove(move);
  const line = moves[ply] === text ? moves : [...moves.slice(0, ply), text];
  changeAnalysis(analysis, { moves: line, ply: ply + 1 });
}

/**
 * Tells a position from a record, and which game it is of. The server does the reading.
 * @type {(text: string, analysis: Analysis) => PositionQuery}
 */
function pastedQuery(text, analysis) {
  const isPosition = /^[xo.]{3}/i.test(text);
  const moves = text.replace(/\[.*\]|\{[^}]*\}|#.*|\b\d+\.+(?!\d)/g, " ");
  const startsClassic = /^[\s,;]*\d([\s,;]|$)/.test(moves);
  const tagged = /\[Variant\s+"(\w+)"/i.exec(text)?.[1].toLowerCase();
  const recordIsClassic = tagged ? tagged === "classic" : startsClassic;
  const classic = isPosition ? !text.includes("/") : recordIsClassic;
  const mostBoards = /\[Tiebreak\s+"most_boards"/i.test(text);
  const tiebreak = mostBoards ? "TIEBREAK_MOST_BOARDS" : analysis.tiebreak;
  return {
    variant: classic ? "VARIANT_CLASSIC" : "VARIANT_ULTIMATE",
    tiebreak: classic ? "TIEBREAK_NONE" : tiebreak,
    position: isPosition ? text : "",
    record: isPosition ? "" : text,
  };
}

/**
 * Opens the pasted text. If it is refused, both the text and the board stay as they are.
 * @param {Analysis} analysis
 */
export async function loadPasted(analysis) {
  const text = analysis.pasted.trim();
  try {
    if (!text) throw new Error("Paste a record or a position first.");
    if (text.length > LONGEST_PASTE) {
      throw new Error(`The text has over ${LONGEST_PASTE} characters. Leave out its comments.`);
    }
    const query = pastedQuery(text, analysis);
    /** @type {Description} */
    const { game, position } = await get(positionPath(query));
    const { record } = game;
    if (state.analysis !== analysis) return;
    navigate(analysisLink({ ...query, position: query.position && position, record }));
  } catch (error) {
    if (error instanceof Error) update(analysis, { problem: error.message });
  }
}
