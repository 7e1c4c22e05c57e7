// A finished game's review: its course as a graph, each side's faults, and the verdict on a move.

import { showPly } from "../control/visit.js";
import { h } from "../dom.js";
import { letterOf, MARKS, moverOf, movesOf, writeMove } from "../game.js";
import { button, markIcon, unseen } from "./parts.js";
import { capitalized, FAULTS, nameOf, scoreInWords } from "./words.js";

const WIDTH = 320;
const HEIGHT = 96;
const MARGIN = 7;

// A triangle, a square and a diamond, so that the graph's faults differ in more than colour.
/** @type {Record<string, string>} */
const SHAPES = {
  inaccuracy: "m0-4 4 7h-8z",
  mistake: "m-3.5-3.5h7v7h-7z",
  blunder: "m0-6 6 6-6 6-6-6z",
};

/** @type {(visit: Visit, verdicts: Verdict[], total: number) => View} */
function graphView(visit, verdicts, total) {
  const across = (/** @type {number} */ ply) => MARGIN + (ply / total) * (WIDTH - 2 * MARGIN);
  const down = (/** @type {number} */ forO) => MARGIN + forO * (HEIGHT - 2 * MARGIN);
  const points = verdicts.map((verdict) => {
    const { score } = verdict.played;
    const forO = moverOf(verdict) === "MARK_O" ? score : 1 - score;
    return { x: across(verdict.moveNumber), y: down(forO) };
  });
  const level = HEIGHT / 2;
  const start = down(1 - (verdicts[0]?.best.score ?? 0.5));
  const course = `M${MARGIN} ${start}${points.map(({ x, y }) => `L${x} ${y}`).join("")}`;
  const area = `${course}V${level}H${MARGIN}z`;
  const faults = verdicts.map((verdict, index) => {
    const name = FAULTS[verdict.judgement]?.name;
    const { x, y } = points[index];
    return name && h(`path.fault.${name}`, { d: `M${x} ${y}${SHAPES[name]}` });
  });
  // An inner svg clips to its box, which parts the area into X's half and O's.
  const half = (/** @type {string} */ letter, /** @type {number} */ y) => {
    const props = { y, height: level, viewBox: `0 ${y} ${WIDTH} ${level}` };
    return h(`svg.${letter}`, props, h("path.area", { d: area }));
  };
  const onclick = (/** @type {MouseEvent & {currentTarget: Element}} */ event) => {
    const box = event.currentTarget.getBoundingClientRect();
    const x = ((event.clientX - box.left) / box.width) * WIDTH;
    showPly(visit, Math.round(((x - MARGIN) / (WIDTH - 2 * MARGIN)) * total));
  };
  const label = "The game's course: above the middle X stands better, and below it O.";
  const graph = h(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": label,
      "data-control": true,
      onclick,
    },
    half("X", 0),
    half("O", level),
    h("path.axis", { d: `M0 ${level}H${WIDTH}M${across(visit.ply ?? total)} 0V${HEIGHT}` }),
    h("path.course", { d: course }),
    faults,
  );
  return h("div.graph", {}, markIcon("X"), markIcon("O"), graph);
}

/** @param {Verdict[]} verdicts */
function accuracyInWords(verdicts) {
  const sides = MARKS.flatMap((mark) => {
    const own = verdicts.filter((verdict) => moverOf(verdict) === mark);
    const sum = own.reduce((total, verdict) => total + verdict.accuracy, 0);
    return own.length > 0 ? [`${letterOf(mark)} ${Math.round((100 * sum) / own.length)}%`] : [];
  });
  return `Accuracy: ${sides.join(" · ")}`;
}

/** @type {(game: Game, verdicts: Verdict[]) => View} */
export function tallyView(game, verdicts) {
  const kinds = Object.entries(FAULTS);
  const rows = MARKS.map((mark) => {
    const own = verdicts.filter((verdict) => moverOf(verdict) === mark);
    const counts = kinds.map(([kind]) => own.filter((each) => each.judgement === kind).length);
    const name = h("b", {}, nameOf(game, mark));
    const who = h("th", { scope: "row" }, h("div", {}, markIcon(letterOf(mark)), name));
    const cells = counts.map((count) => h("td", {}, String(count)));
    return h("tr", {}, who, cells);
  });
  const titles = kinds.map(([, fault]) =>
    h("th", { scope: "col" }, h(`div.fault.${fault?.name}`, {}, fault?.sign), fault?.plural),
  );
  const head = h("tr", {}, h("th", {}, unseen("Player")), titles);
  return h("table.tally", {}, h("caption", {}, accuracyInWords(verdicts)), head, rows);
}

/**
 * The status line for a reviewed move.
 * @type {(verdict: Verdict, hidesBetter: boolean) => [string, string]}
 */
export function verdictInWords({ moveNumber, played, best, judgement }, hidesBetter) {
  const fault = FAULTS[judgement];
  const title = `Move ${moveNumber}: ${capitalized(fault?.name ?? "good")}`;
  const worth = (/** @type {ScoredMove} */ scored) =>
    `${writeMove(scored.move)} (${scoreInWords(scored)})`;
  const better = hidesBetter ? " Can you find better?" : ` Better was ${worth(best)}.`;
  return [title, `Played ${worth(played)}.${fault ? better : ""}`];
}

/** @type {(visit: Visit, game: Game, verdicts: Verdict[]) => View} */
export function reviewView(visit, game, verdicts) {
  const total = movesOf(game).length;
  const faults = verdicts.filter((verdict) => FAULTS[verdict.judgement]);
  const next = faults.find((fault) => fault.moveNumber > (visit.ply ?? total)) ?? faults[0];
  const progress =
    verdicts.length > 0 ? `Reviewed ${verdicts.length} of ${total} moves` : "Reviewing…";
  return h(
    "section.review",
    { "aria-label": "Review" },
    graphView(visit, verdicts, total),
    h(
      "div.actions",
      {},
      h("p.hint", {}, progress),
      next && button("Next mistake", () => showPly(visit, next.moveNumber), "forward"),
    ),
  );
}
