// Keys: on the board they move among the cells, and elsewhere they step through the moves.

import { placeOf } from "../game.js";
import { state } from "../state.js";

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** The board that a first digit chose, while the second is awaited. */
let typedBoard = 0;

/** @type {(event: KeyboardEvent) => boolean} */
const isShortcut = (event) => event.ctrlKey || event.metaKey || event.altKey;

/**
 * An arrow moves the focus one cell. A digit names a cell, or where the choice is free, a board
 * and then a cell. Neither plays: that is left to Enter and Space.
 * @type {(event: KeyboardEvent, position: Drawable, from: Move) => void}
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
export function pressPageKey(event) {
  if (event.defaultPrevented || isShortcut(event) || state.dialog) return;
  if (event.key === "Escape")
    document
      .querySelector("[data-escape]")
      ?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  const arrow = ARROWS[event.key];
  const target = event.target instanceof Element ? event.target : null;
  // Radio buttons keep the other two arrows, so that stepping never changes a choice.
  const choosing = target?.matches("[type=radio]") && arrow?.[0];
  const typing = target?.matches("textarea, input:not([type=radio], [type=checkbox])");
  if (arrow && !choosing && !typing && state.screen?.step?.(...arrow)) event.preventDefault();
}
