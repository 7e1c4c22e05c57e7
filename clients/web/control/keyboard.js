// Keys: on the board they move among the cells, and elsewhere they step through the moves.

import { movesOf, placeOf } from "../game.js";
import { state } from "../state.js";
import { showAnalysisPly } from "./analysis.js";
import { showPly } from "./visit.js";

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** The board that a first digit chose, while the second is awaited. */
let typedBoard = 0;

/** @type {(event: KeyboardEvent) => boolean} */
const isShortcut = (event) => event.ctrlKey || event.metaKey || event.altKey;

/**
 * An arrow moves the focus one cell. A digit names a cell, or where the choice is free, a board
 * and then a cell. Neither plays: that is left to Enter and Space.
 * @type {(event: KeyboardEvent, position: Position, from: Move) => void}
 */
export function moveFocusByKey(event, position, from) {
  if (isShortcut(event)) return;
  const arrow = ARROWS[event.key];
  const digit = /^[1-9]$/.test(event.key) ? Number(event.key) : 0;
  const board = position.requiredBoard || typedBoard;
  typedBoard = 0;
  let place = placeOf(from);
  if (arrow) {
    place = [place[0] + arrow[0], place[1] + arrow[1]];
  } else if (!digit) {
    return;
  } else if (board || position.boards.length === 0) {
    place = placeOf({ board, cell: digit });
  } else {
    typedBoard = digit;
    place = placeOf({ board: digit, cell: 5 });
  }
  event.preventDefault();
  const cell = document.querySelector(`button[data-place="${place}"]`);
  if (cell instanceof HTMLElement) cell.focus();
}

/** @param {KeyboardEvent} event */
export function stepByKey(event) {
  const typing = event.target instanceof Element && event.target.matches("input, textarea");
  const step = event.defaultPrevented ? 0 : ARROWS[event.key]?.[1];
  if (!step || typing || isShortcut(event)) return;
  const { analysis, visit } = state;
  if (analysis) showAnalysisPly(analysis, analysis.ply + step);
  else if (visit?.game) showPly(visit, (visit.ply ?? movesOf(visit.game).length) + step);
}
