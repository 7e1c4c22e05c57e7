// Games that several tests play.

/** X takes the top row of classic. O's first move loses by force. */
export const CLASSIC_WIN = "1 4 2 5 3";

/** Random moves, which end with X holding boards 3, 5 and 7. */
export const ULTIMATE_WIN =
  "59 97 75 52 24 42 26 61 15 53 34 43 37 71 19 99 94 41 12 21 11 92 23 39 98 81 68 88 85 54 31 95 51 27 72 25 56 67 73 65 55 96 69 93 78";
