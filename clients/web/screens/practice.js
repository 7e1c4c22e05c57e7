import "./first.js";
import { stepThroughLine } from "../control/exercise.js";
import { openLesson } from "../control/lessons.js";
import { openPuzzle } from "../control/puzzles.js";
import { state } from "../state.js";
import { lessonView, puzzleView } from "../views/practice.js";

/** @type {PageScreen} */
export const lessonScreen = {
  open: openLesson,
  view: () => state.exercise && lessonView(state.exercise),
  title: () => "Lessons",
  step: stepThroughLine,
};

/** @type {PageScreen} */
export const puzzleScreen = {
  open: openPuzzle,
  view: () => state.puzzlePage && puzzleView(state.puzzlePage, state.exercise),
  title: () => "Puzzle",
  step: stepThroughLine,
  isBusy: () => state.exercise?.stage !== "right",
};
