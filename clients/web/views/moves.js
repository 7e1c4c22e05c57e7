// The moves, as a list or as a tree, and the buttons that step through them.

import { h } from "../dom.js";
import { iconButton, unseen } from "./parts.js";
import { FAULTS } from "./words.js";

/** @type {(ply: number, last: number, show: (ply: number) => void) => View} */
export function stepsView(ply, last, show) {
  const back = { "aria-disabled": String(ply === 0), "data-repeats": true };
  const forward = { "aria-disabled": String(ply === last), "data-repeats": true };
  return h(
    "div.steps",
    {},
    iconButton("First position", () => show(0), "first", back),
    iconButton("Previous move", () => show(ply - 1), "back", back),
    iconButton("Next move", () => show(ply + 1), "forward", forward),
    iconButton("Latest position", () => show(last), "last", forward),
  );
}

/**
 * @param {string} move
 * @param {number} number From 1.
 * @param {{current: boolean, tabStop: boolean, onclick: () => void, oFirst?: boolean, judgement?: string}} options
 */
function moveView(move, number, { current, tabStop, onclick, oFirst, judgement }) {
  const fault = FAULTS[judgement ?? ""];
  const props = {
    key: `${number} ${move}`,
    type: "button",
    class: (number % 2 === 1) === !oFirst ? "X" : "O",
    // One tab stop serves the list, since the arrow keys step through it.
    tabindex: tabStop ? 0 : -1,
    "aria-current": current && "step",
    onclick,
  };
  const sign = fault && [h(`span.fault.${fault.name}`, {}, fault.sign), unseen(fault.name)];
  return h("li", {}, h("button", props, h("small", {}, `${number}. `), move, sign));
}

/** @param {View[]} items */
const listView = (items) =>
  items.length > 0
    ? h("ol.moves", { "aria-label": "Moves" }, items)
    : h("p.moves", {}, "No moves yet");

/** @type {(moves: string[], ply: number, show: (ply: number) => void, verdicts?: Verdict[]) => View} */
export function movesView(moves, ply, show, verdicts) {
  const items = moves.map((move, index) =>
    moveView(move, index + 1, {
      current: index + 1 === ply,
      tabStop: index + 1 === Math.max(ply, 1),
      onclick: () => show(index + 1),
      judgement: verdicts?.[index]?.judgement,
    }),
  );
  return listView(items);
}

/**
 * Each variation is set in, after the move that it is tried in place of.
 * @param {Variation} tree
 * @param {string[]} shown The line to the position on the board.
 * @param {{show: (line: string[]) => void, oFirst: boolean}} options
 */
export function treeView(tree, shown, { show, oFirst }) {
  const tabStop = shown.length > 0 ? `${shown}` : tree.next[0]?.move;
  /** @type {(before: string[], choices: Variation[]) => View[]} */
  const itemsFrom = (before, [main, ...others]) => {
    if (!main) return [];
    const line = [...before, main.move];
    const item = moveView(main.move, line.length, {
      current: `${line}` === `${shown}`,
      tabStop: `${line}` === tabStop,
      onclick: () => show(line),
      oFirst,
    });
    const variations = others.map((other) =>
      h("li.variation", {}, h("ol", { "aria-label": "Variation" }, itemsFrom(before, [other]))),
    );
    return [item, ...variations, ...itemsFrom(line, main.next)];
  };
  return listView(itemsFrom([], tree.next));
}
