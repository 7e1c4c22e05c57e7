// The list of moves, and the buttons that step through it.

import { h } from "../dom.js";
import { iconButton, unseen } from "./parts.js";
import { FAULTS } from "./words.js";

/**
 * @param {string[]} moves
 * @param {number} ply How many of them the board shows.
 * @param {(ply: number) => void} show
 * @param {{verdicts?: Verdict[], oFirst?: boolean}} options
 */
export function movesView(moves, ply, show, { verdicts, oFirst }) {
  const sides = oFirst ? ["O", "X"] : ["X", "O"];
  const items = moves.map((move, index) => {
    const fault = FAULTS[verdicts?.[index]?.judgement ?? ""];
    const current = index + 1 === ply;
    const props = {
      type: "button",
      class: sides[index % sides.length],
      // One tab stop serves the list, since the arrow keys step through it.
      tabindex: index + 1 === Math.max(ply, 1) ? 0 : -1,
      "aria-current": current && "step",
      onclick: () => show(index + 1),
    };
    const sign = fault && [h(`span.fault.${fault.name}`, {}, fault.sign), unseen(fault.name)];
    return h("li", {}, h("button", props, h("small", {}, `${index + 1}. `), move, sign));
  });
  const atStart = { "aria-disabled": String(ply === 0) };
  const atEnd = { "aria-disabled": String(ply === moves.length) };
  return h(
    "section.history",
    { "aria-label": "Moves" },
    h(
      "div.steps",
      {},
      iconButton("First position", () => show(0), "first", atStart),
      iconButton("Previous move", () => show(ply - 1), "back", atStart),
      iconButton("Next move", () => show(ply + 1), "forward", atEnd),
      iconButton("Latest position", () => show(moves.length), "last", atEnd),
    ),
    items.length > 0 ? h("ol.moves", {}, items) : h("p.moves", {}, "No moves yet"),
  );
}
