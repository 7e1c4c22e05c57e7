// Sets the lesson that the address names.

import { splitRecord } from "../game.js";
import { LESSONS } from "../lessons.js";
import { beginExercise } from "./exercise.js";

/** @type {(lesson: Lesson, move: string) => Answer} */
function judge({ right, answers, praise, hint }, move) {
  if (right.includes(move)) return { stage: "right", line: [move], title: "Yes", text: praise };
  const line = [move, ...splitRecord(answers?.[move] ?? "")];
  return { stage: "wrong", line, title: "Not that one", text: hint };
}

/**
 * From 1.
 * @param {URLSearchParams} query
 */
export function lessonNumber(query = new URLSearchParams(location.search)) {
  const number = Number(query.get("lesson"));
  return LESSONS[number - 1] ? number : 1;
}

/** @type {PageScreen["open"]} */
export function openLesson(query, signal) {
  const lesson = LESSONS[lessonNumber(query) - 1];
  /** @type {Task} */
  const task = {
    title: lesson.title,
    text: lesson.task,
    query: { variant: "VARIANT_ULTIMATE" },
    moves: splitRecord(lesson.record),
    judge: async (move) => judge(lesson, move),
  };
  beginExercise(task, signal);
}
