// The analysis board. The address holds the line that is shown, so that it can be shared, and the
// history's entry holds the whole tree.

import { client } from "../api.js";
import { inWords, isAbort, mayPass } from "../failures.js";
import { isFinished, writeMove } from "../game.js";
import { analysisLink, keepPlace, navigate } from "../links.js";
import { state, update } from "../state.js";
import { continued, newTree, promote, prune, reach } from "../tree.js";
import { copy } from "./clipboard.js";

// A budget in nodes, unlike one in time, gives a position the same scores each time.
const NODES = "1500000";
const LONGEST_PASTE = 6000;

/** Aborted when the board changes or is left, since its answers are then of no use. */
let loading = new AbortController();
/** Settles once `shown` is the position that was last asked for. */
let shownLoaded = Promise.resolve();
/**
 * The latest board of each variant, and under "" the latest of all.
 * @type {Map<string, Board>}
 */
const latest = new Map();

/** @type {(board: Board, ply?: number) => Required<PositionQuery>} */
export const analysisQuery = ({ variant, tiebreak, position, moves }, ply = moves.length) => ({
  variant,
  tiebreak: variant === "VARIANT_ULTIMATE" ? tiebreak : "TIEBREAK_NONE",
  position,
  record: moves.slice(0, ply).join(" "),
});

/** @param {Analysis} analysis */
export async function load(analysis) {
  loading.abort();
  loading = new AbortController();
  const { signal } = loading;
  update(analysis, { loading: true, scores: null, failure: null });
  try {
    const query = analysisQuery(analysis, analysis.ply);
    const describing = client.describePosition(query, { signal });
    shownLoaded = describing.then((shown) =>
      update(analysis, { shown, loading: false, pending: undefined }),
    );
    await shownLoaded;
    const { game, position } = await describing;
    if (isFinished(game)) return;
    const request = { tiebreak: game.tiebreak, position, allMoves: true, nodeBudget: NODES };
    update(analysis, { scores: (await client.analyzePosition(request, { signal })).moves });
  } catch (error) {
    if (isAbort(error)) return;
    const failure = { text: inWords(error), mayPass: mayPass(error) };
    update(analysis, { failure, pending: undefined });
  }
}

/** @param {Analysis} analysis */
function keep(analysis) {
  const { variant, tiebreak, position, tree, moves, ply } = analysis;
  const board = { variant, tiebreak, position, tree, moves, ply };
  latest.set(variant, board).set("", board);
  keepPlace({ board }, analysisLink(analysisQuery(board), ply));
}

/** @type {(query: URLSearchParams) => Board} */
function boardIn(query) {
  const variant =
    query.get("variant") === "VARIANT_CLASSIC" ? "VARIANT_CLASSIC" : "VARIANT_ULTIMATE";
  // An address that names no more than a variant goes back to the work in hand.
  const bare = [...query.keys()].every((name) => name === "view" || name === "variant");
  const earlier = bare && latest.get(query.has("variant") ? variant : "");
  if (earlier) return structuredClone(earlier);

  const moves = (query.get("record") ?? "").split(" ").filter(Boolean).slice(0, 99);
  const ply = Number.parseInt(query.get("ply") ?? "", 10);
  const mostBoards = query.get("tiebreak") === "TIEBREAK_MOST_BOARDS";
  const tree = newTree();
  reach(tree, moves);
  return {
    variant,
    tiebreak: mostBoards ? "TIEBREAK_MOST_BOARDS" : "TIEBREAK_NONE",
    position: query.get("position") ?? "",
    tree,
    moves,
    ply: ply >= 0 && ply < moves.length ? ply : moves.length,
  };
}

/** @type {PageScreen["open"]} */
export function openAnalysis(query, signal) {
  /** @type {Analysis} */
  const analysis = {
    ...(history.state?.board ?? boardIn(query)),
    shown: null,
    loading: true,
    scores: null,
    failure: null,
    pasted: "",
    problem: "",
    setup: null,
  };
  signal.addEventListener("abort", () => loading.abort());
  update(state, { analysis });
  changeAnalysis(analysis, {});
}

/** @type {(analysis: Analysis, fields: Partial<Analysis>) => void} */
export function changeAnalysis(analysis, fields) {
  update(analysis, { pending: undefined, ...fields });
  load(analysis);
  keep(analysis);
}

/** @type {(analysis: Analysis, wanted: number) => void} */
export function showAnalysisPly(analysis, wanted) {
  const ply = Math.min(Math.max(wanted, 0), analysis.moves.length);
  if (ply !== analysis.ply) changeAnalysis(analysis, { ply });
}

/**
 * Shows the end of `line`, which becomes a variation if it is new.
 * @type {(analysis: Analysis, line: string[], pending?: Move) => void}
 */
export function showLine(analysis, line, pending) {
  const onTheWay = line.every((move, index) => analysis.moves[index] === move);
  const moves = onTheWay ? analysis.moves : continued(analysis.tree, line);
  changeAnalysis(analysis, { moves, ply: line.length, pending });
}

/** @param {Analysis} analysis */
export const shownLine = ({ moves, ply }) => moves.slice(0, ply);

/** @type {(analysis: Analysis, move: Move) => void} */
export function tryMove(analysis, move) {
  if (!analysis.loading) showLine(analysis, [...shownLine(analysis), writeMove(move)], move);
}

/**
 * Goes to another of the moves that were tried in place of the last. False if there is none.
 * @type {(analysis: Analysis, step: number) => boolean}
 */
export function switchVariation(analysis, step) {
  const line = shownLine(analysis);
  const last = line.pop();
  const others = last ? reach(analysis.tree, line).next : [];
  if (others.length < 2) return false;
  const index = others.findIndex((each) => each.move === last) + step;
  showLine(analysis, [...line, others[(index + others.length) % others.length].move]);
  return true;
}

/** @param {Analysis} analysis */
export function makeMainLine(analysis) {
  promote(analysis.tree, analysis.moves);
  update(analysis);
  keep(analysis);
}

/** @param {Analysis} analysis */
export function deleteFromHere(analysis) {
  const line = shownLine(analysis);
  prune(analysis.tree, line);
  line.pop();
  changeAnalysis(analysis, { moves: continued(analysis.tree, line), ply: line.length });
}

/**
 * What is copied has the tags that make it read back the same.
 * @param {Analysis} analysis
 */
const tiebreakTag = (analysis) =>
  analysisQuery(analysis).tiebreak === "TIEBREAK_MOST_BOARDS" ? '[Tiebreak "most_boards"] ' : "";

/**
 * The whole line, wherever in it the board is.
 * @param {Analysis} analysis
 */
export function recordText(analysis) {
  const start = analysis.position && `[Position "${analysis.position}"] `;
  return tiebreakTag(analysis) + start + analysis.moves.join(" ");
}

/** @type {(analysis: Analysis, button: string) => Promise<void>} */
export async function copyPosition(analysis, button) {
  while (analysis.loading && !analysis.failure && state.analysis === analysis) {
    await shownLoaded.catch(() => {});
  }
  if (analysis.shown && !analysis.loading) {
    await copy(button, tiebreakTag(analysis) + analysis.shown.position);
  }
}

/**
 * Opens a new board on whatever the server reads in `text`, or else gives why it cannot.
 * @type {(analysis: Analysis, text: PositionQuery) => Promise<string>}
 */
export async function openText(analysis, text) {
  try {
    const { game, startPosition } = await client.describePosition(text);
    const { variant, tiebreak, record } = game;
    if (state.analysis === analysis) {
      navigate(analysisLink({ variant, tiebreak, position: startPosition, record }));
    }
    return "";
  } catch (error) {
    return inWords(error);
  }
}

/**
 * Opens the pasted text. If it is refused, both the text and the board stay as they are.
 * @param {Analysis} analysis
 */
export async function loadPasted(analysis) {
  const record = analysis.pasted.trim();
  let problem = "Paste a record or a position first.";
  if (record.length > LONGEST_PASTE) {
    problem = `The text has over ${LONGEST_PASTE} characters. Leave out its comments.`;
  } else if (record) {
    problem = await openText(analysis, { record });
  }
  update(analysis, { problem });
}
