// Fetches a puzzle, and has the server judge each try at it.

import { client } from "../api.js";
import { recall } from "../device.js";
import { inWords, isAbort, report } from "../failures.js";
import { splitRecord, writeMove } from "../game.js";
import { keepPlace, puzzleLink } from "../links.js";
import { state, update } from "../state.js";
import { beginExercise, tryMove } from "./exercise.js";
import { asPlayer } from "./player.js";

/** @type {(move: string, reply: TryReply) => Answer} */
function answerOf(move, { verdict, reply, refutation, outcome }) {
  if (verdict === "PUZZLE_VERDICT_SOLVED") {
    return { stage: "right", line: [move], title: "Solved", text: "No defence was enough." };
  }
  if (reply) {
    const line = [move, writeMove(reply)];
    return { stage: "asked", line, title: "Right", text: "Keep going, until the game is won." };
  }
  const title = outcome === "OUTCOME_LOSS" ? "That loses" : "That only draws";
  const text = refutation ? "See how, with best play on both sides." : "It ends the game.";
  return { stage: "wrong", line: [move, ...splitRecord(refutation)], title, text };
}

/** @type {(page: PuzzlePage, puzzle: Puzzle) => Task} */
function taskOf(page, puzzle) {
  const moves = splitRecord(puzzle.record);
  /** @type {Task["judge"]} */
  const judge = async (move, exercise) => {
    const tried = [...exercise.moves.slice(moves.length), move].join(" ");
    const reply = await asPlayer((playerToken) =>
      client.tryPuzzle({ puzzleId: puzzle.id, moves: tried, playerToken }, exercise),
    );
    if (!reply.reply) update(page, { rating: reply.playerRating, change: reply.ratingChange });
    return answerOf(move, reply);
  };
  return {
    title: `${moves.length % 2 === 0 ? "X" : "O"} to win in ${puzzle.movesToWin}`,
    text: "Just one move wins by force. Find it.",
    query: { variant: "VARIANT_ULTIMATE" },
    moves,
    judge,
  };
}

/** @type {(query: URLSearchParams, signal: AbortSignal) => Promise<PuzzleReply>} */
function fetchPuzzle(query, signal) {
  const wanted = { puzzleId: query.get("puzzle")?.trim(), daily: query.has("daily") };
  const ask = (/** @type {string} */ playerToken) =>
    client.getPuzzle({ ...wanted, playerToken }, { signal });
  // Only to look at one needs no player.
  return (wanted.puzzleId || wanted.daily) && !recall("player") ? ask("") : asPlayer(ask);
}

/** @type {PageScreen["open"]} */
export async function openPuzzle(query, signal) {
  /** @type {PuzzlePage} */
  const page = { puzzle: null, daily: query.has("daily"), rating: 0, change: null, problem: "" };
  update(state, { puzzlePage: page });
  try {
    const { puzzle, playerRating } = await fetchPuzzle(query, signal);
    if (signal.aborted) return;
    update(page, { puzzle, rating: playerRating });
    if (!page.daily) keepPlace(null, puzzleLink(puzzle.id));
    beginExercise(taskOf(page, puzzle), signal);
  } catch (error) {
    if (!isAbort(error)) update(page, { problem: inWords(error) });
  }
}

/**
 * Plays the winning move for someone who has given up.
 * @param {Exercise} exercise
 */
export async function playBestMove(exercise) {
  const request = { ...exercise.query, record: exercise.moves.join(" "), timeBudget: "5s" };
  update(exercise, { stage: "judged" });
  try {
    await tryMove(exercise, (await client.analyzePosition(request, exercise)).bestMove);
  } catch (error) {
    report(error);
    update(exercise, { stage: "asked" });
  }
}
