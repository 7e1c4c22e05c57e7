// Ultimate in one idea and one move at a time. The learner is always X.

const CENTRE_WON = "51 15 52 25 53";

/** @type {Lesson[]} */
export const LESSONS = [
  {
    title: "Nine small boards",
    task: "Your cell picks the board that O must play in. Take any top right cell.",
    record: "",
    right: ["13", "23", "33", "43", "53", "63", "73", "83", "93"],
    praise: "A top right cell sends O to the top right board, which is now lit.",
    hint: "That sent O to the lit board. Take a cell at the top right of a small board.",
  },
  {
    title: "You are sent too",
    task: "O's cell has sent you to the lit board. From there, send O to the centre.",
    record: "53 37",
    right: ["75"],
    praise: "The centre cell sends O to the centre board.",
    hint: "That sent O to the lit board. Which cell is in the centre?",
  },
  {
    title: "Win a board",
    task: "Three in a line wins a small board. Win this one.",
    record: "51 15 52 25",
    right: ["53"],
    praise: "The board is yours, and is closed to both players.",
    hint: "That makes no line. Look along the top row.",
  },
  {
    title: "Block",
    task: "O has two in a line here. Stop the third.",
    record: "51 14 41 15 59 91",
    right: ["16"],
    praise: "O's line is dead.",
    hint: "O still wins this board when next sent here. Look along the middle row.",
  },
  {
    title: "A free choice",
    task: "Sent to a closed board, you may play in any open one. Use that to win a board.",
    record: `${CENTRE_WON} 37 78 87 79 95`,
    right: ["77"],
    praise: "A free choice is a gift. Take care not to give one.",
    hint: "That wins no board. Where do you have two in a line?",
  },
  {
    title: "Look where you send",
    task: "O is one mark from winning some boards. Send O somewhere safe.",
    record: "59 92 29 98 86 68 84 46 64 44 48 83 34 45 57 71 17 73 38 85 58 81 18 88",
    right: ["82"],
    answers: { 87: "72", 89: "95" },
    praise: "O can win nothing there.",
    hint: "O had two in a line there, and took the board.",
  },
  {
    title: "Three boards in a line",
    task: "Three won boards in a line win the game. Win it now.",
    record:
      "59 97 75 52 24 42 26 61 15 53 34 43 37 71 19 99 94 41 12 21 11 92 23 39 98 81 68 88 85 54 31 95 51 27 72 25 56 67 73 65 55 96 69 93",
    right: ["29", "77", "78"],
    praise: "That is the game. With no such line, it would be a draw.",
    hint: "That does not win a board that completes a line.",
  },
  {
    title: "Save the game",
    task: "O needs only the bottom right board. Keep O out of it, and give no free choice.",
    record:
      "55 51 17 73 37 72 24 46 63 34 48 88 87 71 19 92 29 91 18 82 23 35 54 44 43 32 27 85 56 64",
    right: ["42"],
    answers: { 41: "93", 45: "93", 47: "93", 49: "93" },
    praise: "O must play in the top board, and the game goes on.",
    hint: "That let O reach the bottom right board. A closed board gives a free choice.",
  },
];
