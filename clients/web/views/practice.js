// A lesson and a puzzle.

import { lessonNumber } from "../control/lessons.js";
import { playBestMove } from "../control/puzzles.js";
import { startGame } from "../control/start.js";
import { h } from "../dom.js";
import { LESSONS } from "../lessons.js";
import { lessonLink, puzzleLink } from "../links.js";
import { exerciseView } from "./exercise.js";
import { button, copyButton, linkButton, messageView, PRIMARY, QUIET } from "./parts.js";

/** @type {Partial<Settings>} */
const FIRST_GAME = {
  variant: "VARIANT_ULTIMATE",
  tiebreak: "TIEBREAK_NONE",
  opponent: "computer",
  level: "1",
  side: "x",
  clock: "none",
  rated: false,
};

/** @param {Exercise} exercise */
export function lessonView(exercise) {
  const number = lessonNumber();
  const onward =
    number < LESSONS.length
      ? linkButton("Next", lessonLink(number + 1), "forward", PRIMARY)
      : [
          button("Play the computer", () => startGame(FIRST_GAME), "computer", PRIMARY),
          linkButton("Try a puzzle", puzzleLink(), "star"),
        ];
  const progress = h("p.hint", {}, `Lesson ${number} of ${LESSONS.length}`);
  return exerciseView(exercise, exercise.stage === "right" && onward, progress);
}

/** @type {(page: PuzzlePage, puzzle: Puzzle) => string} */
function ratingsInWords({ daily, rating, change }, puzzle) {
  const its = `${daily ? "Today's puzzle" : "This puzzle"} is rated ${Math.round(puzzle.rating)}.`;
  if (!rating) return its;
  const moved =
    change === null ? "" : ` (${change < 0 ? "−" : "+"}${Math.abs(Math.round(change))})`;
  return `${its} You are rated ${Math.round(rating)}${moved}.`;
}

/** @type {(page: PuzzlePage, exercise: Exercise | null) => View} */
export function puzzleView(page, exercise) {
  const { puzzle, problem } = page;
  if (problem) {
    const another = linkButton("Another puzzle", puzzleLink(), "forward");
    return messageView("This puzzle cannot be shown", problem, another);
  }
  if (!puzzle || !exercise) return h("h1.loading", {}, "Loading the puzzle…");
  const { stage, hasFailed } = exercise;
  const actions = [
    hasFailed && stage === "asked" && button("Show me", () => playBestMove(exercise), "star"),
    (hasFailed || stage === "right") &&
      linkButton("Next puzzle", puzzleLink(), "forward", stage === "right" ? PRIMARY : {}),
  ];
  const link = new URL(puzzleLink(puzzle.id), location.href).href;
  const tools = h(
    "div.tools",
    {},
    h("p.hint", {}, ratingsInWords(page, puzzle)),
    h("div", {}, copyButton("Link to this puzzle", link, QUIET)),
  );
  return exerciseView(exercise, actions, tools);
}
