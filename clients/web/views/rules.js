// The rules of Ultimate, with pictures.

import { recall } from "../device.js";
import { h } from "../dom.js";
import { isFinished } from "../game.js";
import { gameLink, lessonLink } from "../links.js";
import { state } from "../state.js";
import { EXAMPLES, exampleView } from "./examples.js";
import { linkButton, PRIMARY } from "./parts.js";

const RULES = [
  {
    title: "Your cell picks their board",
    text: "X starts anywhere. From then on, the cell that you take sends your opponent to the board in the same place.",
    record: EXAMPLES.sent,
    caption: "X took a top right cell, so O must play in the top right board.",
  },
  {
    title: "Three in a line wins a board",
    text: "A won board is closed, and takes no more marks. So is a full one, which counts for nobody.",
    record: EXAMPLES.boardWon,
    caption: "X has the top row of the centre board, and so the board.",
  },
  {
    title: "A closed board sets you free",
    text: "If you are sent to a closed board, you may play in any open one.",
    record: EXAMPLES.freeMove,
    caption: "O sent X to the closed centre, so X may choose.",
  },
  {
    title: "Three boards in a line wins",
    text: "If every board closes with no line, it is a draw, or if you chose so, a win for whoever has most boards.",
    record: EXAMPLES.gameWon,
    caption: "X wins with a diagonal of boards.",
  },
];

const LEGEND = [
  ["active", "A solid frame: play here"],
  ["next", "A dashed frame: where the move that you point at sends your opponent"],
  ["frees", "A diamond in a cell: that move gives your opponent a free choice"],
  ["last", "A filled cell: the last move"],
];

/** For someone who has come here in the middle of a game. */
function wayBack() {
  const game = recall("game", state.lastGameId);
  return (
    game && !isFinished(game) && linkButton("Back to your game", gameLink(game.id), "back", PRIMARY)
  );
}

export function rulesView() {
  const rules = RULES.map(({ title, text, record, caption }) =>
    h(
      "li.card",
      {},
      h("h2", {}, title),
      h("p", {}, text),
      exampleView(record, caption),
      h("p.hint", { "aria-hidden": "true" }, caption),
    ),
  );
  const legend = LEGEND.map(([kind, text]) => h("li", {}, h(`span.sample.is-${kind}`), text));
  return h(
    "div.page",
    {},
    h("h1", {}, "How to play Ultimate"),
    h("p", {}, "Nine games of tic-tac-toe make one big one."),
    wayBack() || linkButton("Learn by playing", lessonLink(), "forward", PRIMARY),
    h("ol.rules", {}, rules),
    h("h2", {}, "Reading the board"),
    h("ul.legend", {}, legend),
    h("p", {}, "Boards and cells count 1 to 9 in reading order: move 53 is board 5, cell 3."),
    wayBack() || linkButton("Start a game", "./", "plus", PRIMARY),
  );
}
