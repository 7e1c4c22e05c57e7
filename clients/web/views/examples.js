// The positions that illustrate the start screen and the rules.

import { described } from "../control/positions.js";
import { boardView, emptyBoardView } from "./board.js";

const MIDDLE_GAME =
  "59 97 75 52 24 42 26 61 15 53 34 43 37 71 19 99 94 41 12 21 11 92 23 39 98 81 68 88 85 54 31 95";

export const EXAMPLES = {
  classic: "5 2 1 9 7 4 3",
  ultimate: MIDDLE_GAME,
  sent: "53",
  boardWon: "51 15 52 25 53",
  freeMove: "51 15 52 25 53 35",
  gameWon: `${MIDDLE_GAME} 51 27 72 25 56 67 73 65 55 96 69 93 78`,
};

/** @type {(record: string, caption: string) => View} */
export function exampleView(record, caption) {
  const position = described({ record })?.game;
  return position ? boardView(position, { picture: caption }) : emptyBoardView();
}
