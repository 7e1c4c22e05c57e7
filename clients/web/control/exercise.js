// A position with a move to find, as in a lesson, a puzzle or a mistake that is tried again. What
// follows each try is played out on the board.

import { client } from "../api.js";
import { inWords, isAbort, report } from "../failures.js";
import { writeMove } from "../game.js";
import { state, update } from "../state.js";

const MOVE_MS = 700;

/** @type {(question: Task, signal: AbortSignal) => Exercise} */
export function beginExercise(question, signal) {
  /** @type {Exercise} */
  const exercise = {
    ...question,
    signal,
    stage: "asked",
    news: null,
    line: [],
    shown: 0,
    board: null,
    loads: 0,
    hasFailed: false,
  };
  update(state, { exercise });
  showLine(exercise, 0);
  return exercise;
}

/**
 * Shows the first `count` moves of the line. Gives false if something else has been asked for since.
 * @type {(exercise: Exercise, count: number) => Promise<boolean>}
 */
export async function showLine(exercise, count) {
  const { query, moves, line, signal } = exercise;
  const load = ++exercise.loads;
  const shown = Math.min(Math.max(count, 0), line.length);
  const record = [...moves, ...line.slice(0, shown)].join(" ");
  try {
    const board = await client.describePosition({ ...query, record }, { signal });
    if (load === exercise.loads) update(exercise, { board, shown, pending: undefined });
  } catch (error) {
    report(error);
    return false;
  }
  return load === exercise.loads;
}

/**
 * It stops if the person steps in.
 * @param {Exercise} exercise
 */
async function playOut(exercise) {
  for (let count = 1; await showLine(exercise, count); count++) {
    if (count >= exercise.line.length) break;
    const { loads } = exercise;
    await new Promise((resolve) => setTimeout(resolve, MOVE_MS));
    if (loads !== exercise.loads) break;
  }
}

/** @type {(exercise: Exercise, answer: Answer) => Promise<void>} */
export async function showAnswer(exercise, { stage, line, title, text }) {
  const news = { title, text };
  exercise.hasFailed ||= stage === "wrong";
  update(exercise, { line, news, stage: stage === "asked" ? "judged" : stage });
  await playOut(exercise);
  if (stage !== "asked") return;
  update(exercise, { stage, moves: [...exercise.moves, ...line], line: [], shown: 0 });
}

/** @type {(exercise: Exercise, move: Move) => Promise<void>} */
export async function tryMove(exercise, move) {
  update(exercise, { stage: "judged", pending: move });
  try {
    await showAnswer(exercise, await exercise.judge(writeMove(move), exercise));
  } catch (error) {
    const news = { title: "That was not judged", text: inWords(error) };
    if (!isAbort(error)) update(exercise, { stage: "asked", pending: undefined, news });
  }
}

/** @param {Exercise} exercise */
export async function askAgain(exercise) {
  update(exercise, { stage: "judged", line: [], news: null });
  await showLine(exercise, 0);
  update(exercise, { stage: "asked" });
}

/**
 * Follows an arrow key, and says whether it did.
 * @type {NonNullable<PageScreen["step"]>}
 */
export function stepThroughLine(_down, across) {
  const { exercise } = state;
  if (!exercise || !across || !["wrong", "right"].includes(exercise.stage)) return false;
  showLine(exercise, exercise.shown + across);
  return true;
}
