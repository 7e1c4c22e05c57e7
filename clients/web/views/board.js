// The board: to play on, to read, or as a picture.

import { moveFocusByKey } from "../control/keyboard.js";
import { settings } from "../device.js";
import { h } from "../dom.js";
import { letterOf, NINE, placeOf, sameMove } from "../game.js";
import { state, update } from "../state.js";
import { icon, markIcon } from "./parts.js";
import { capitalized, FAULTS, moveInWords, placeName, scoreInWords } from "./words.js";

const SCORE_SHADES = 5;

/** @type {Record<string, string | undefined>} */
const OWNERS = { BOARD_STATE_X_WON: "X", BOARD_STATE_O_WON: "O" };

/** How the latest press began. A click does not say so in every browser. */
let pressedByTouch = false;

/**
 * The board that a move would send the opponent to: 0 for any, and undefined if it is not known.
 * @type {(position: Drawable, options: BoardOptions, move: Move | null) => number | undefined}
 */
function destination(position, { sendsTo, onPlay }, move) {
  if (!onPlay || position.boards.length === 0) return undefined;
  return sendsTo?.[position.legalMoves.findIndex((legal) => sameMove(legal, move))];
}

/**
 * The board's one tab stop: the cell last chosen, until a move in Ultimate sends play elsewhere.
 * @type {(position: Drawable) => Move}
 */
function tabStopOf({ record, boards, legalMoves, lastMove }) {
  const { cursor } = state;
  const classic = boards.length === 0;
  if (cursor && (classic || cursor.record === record)) return cursor.move;
  return legalMoves[0] ?? lastMove ?? { board: classic ? 0 : 1, cell: 1 };
}

/** @type {(position: Drawable, move: Move, playable: boolean, press?: (move: Move) => void) => object} */
function cellHandlers(position, move, playable, press) {
  const needsTwoTaps = () => playable && pressedByTouch && settings().tapTwice;
  const point = (/** @type {Move | null} */ pointed) => update(state, { pointed });
  return {
    onclick() {
      if (needsTwoTaps() && !sameMove(state.pointed, move)) {
        point(move);
        return;
      }
      point(null);
      press?.(move);
    },
    onpointerenter(/** @type {PointerEvent} */ event) {
      pressedByTouch = event.pointerType === "touch";
      if (!needsTwoTaps()) point(move);
    },
    onpointerleave() {
      if (!needsTwoTaps()) point(null);
    },
    // A click leaves the focus off the board, so that the arrow keys go on stepping through moves.
    onmousedown: (/** @type {MouseEvent} */ event) => event.preventDefault(),
    onfocus() {
      update(state, { cursor: { move, record: position.record } });
      if (!pressedByTouch) point(move);
    },
    onblur() {
      if (!pressedByTouch) point(null);
    },
    onkeydown(/** @type {KeyboardEvent} */ event) {
      pressedByTouch = false;
      moveFocusByKey(event, position, move);
    },
  };
}

/** @param {ScoredMove} scored */
function scoreView(scored) {
  const proven = scored.outcome !== "OUTCOME_UNSPECIFIED";
  const words = capitalized(scoreInWords(scored));
  const shade = Math.min(Math.floor(scored.score * SCORE_SHADES), SCORE_SHADES - 1);
  const shown = proven ? words[0] : words.slice(0, -1);
  const rest = words.slice(shown.length);
  return h(`span.score.shade-${shade}`, {}, shown, h("span.rest", {}, rest));
}

/** @type {(position: Drawable, options: BoardOptions, move: Move) => View} */
function cellView(position, options, move) {
  const { onPlay, onMiss, onEdit, scores, verdict, pending, picture } = options;
  const place = placeOf(move);
  const sent = sameMove(pending, move);
  const taken = sent ? letterOf(position.turn) : position.rows[place[0]][place[1]].replace(".", "");
  const last = pending ? sent : sameMove(position.lastMove, move);
  const legal = position.legalMoves.some((each) => sameMove(each, move));
  const playable = legal && !!onPlay;
  const sendsTo = destination(position, options, move);
  const scored = scores?.find((each) => sameMove(each.move, move));
  const best = scored && scored.score === scores?.[0].score;
  const fault = verdict && FAULTS[verdict.judgement];
  const better = fault && !options.hidesBetter && sameMove(verdict.best.move, move);
  const ghost = playable && sameMove(state.pointed, move);
  const inLine = move.board === 0 && position.winningLine.includes(move.cell);
  const classes = [
    taken,
    last && "last",
    inLine && "winning",
    playable && "playable",
    sendsTo === 0 && "frees",
    ghost && "ghost",
    best && "best",
  ];
  const content = [
    (taken || ghost) && markIcon(taken || letterOf(position.turn)),
    scored && !ghost && scoreView(scored),
    better && icon("star", "better"),
    last && fault && h(`span.fault.${fault.name}`, {}, fault.sign),
  ];
  if (picture) return h("span.cell", { class: classes }, content);

  const label = [
    `${capitalized(moveInWords(move))}: ${taken || "empty"}`,
    last && (sent ? "being sent" : "last move"),
    last && fault?.name,
    better && "the better move",
    scored && scoreInWords(scored),
    best && "best",
    sendsTo && `sends to the ${placeName(sendsTo)} board`,
    sendsTo === 0 && "gives a free choice",
    inLine && "in the winning line",
  ];
  const props = {
    type: "button",
    class: classes,
    tabindex: sameMove(tabStopOf(position), move) ? 0 : -1,
    "data-place": `${place}`,
    "aria-label": label.filter(Boolean).join(", "),
    "aria-disabled": String(!playable && !onEdit),
    "data-repeats": playable && settings().tapTwice,
    ...cellHandlers(position, move, playable, onEdit ?? (playable ? onPlay : onMiss)),
  };
  return h("button.cell", props, content);
}

/**
 * One grid of nine cells: a board of Ultimate, or with `board` 0 the whole of classic.
 * @type {(position: Drawable, options: BoardOptions, board: number) => View}
 */
function smallBoardView(position, options, board) {
  const owner = OWNERS[position.boards[board - 1]];
  const drawn = position.boards[board - 1] === "BOARD_STATE_DRAWN";
  const active = position.legalMoves.some((move) => move.board === board);
  const sendsTo = destination(position, options, state.pointed);
  const next = sendsTo === board || (sendsTo === 0 && !owner && !drawn);
  const inLine = position.winningLine.includes(board);
  const label = [
    board ? `${capitalized(placeName(board))} board` : "Cells",
    owner && `won by ${owner}`,
    drawn && "drawn",
    active && "in play",
    inLine && "in the winning line",
  ];
  const classes = [
    owner && `won ${owner}`,
    drawn && "drawn",
    active && "active",
    next && "next",
    inLine && "winning",
  ];
  return h(
    "div.small",
    {
      class: classes,
      role: "group",
      "aria-label": label.filter(Boolean).join(", "),
    },
    NINE.map((cell) => cellView(position, options, { board, cell })),
    owner && markIcon(owner),
    drawn && icon("draw", "mark"),
  );
}

/** @param {Drawable} position */
function winningLineView({ winningLine, winner }) {
  if (winningLine.length === 0) return null;
  const [[top, left], , [bottom, right]] = winningLine.map((cell) => placeOf({ board: 0, cell }));
  return h(
    `svg.line.${letterOf(winner)}`,
    { viewBox: "-.5 -.5 3 3", "aria-hidden": "true" },
    h("path", { d: `M${left} ${top}L${right} ${bottom}`, pathLength: 1 }),
  );
}

/** @type {(position: Drawable, options: BoardOptions) => View} */
export function boardView(position, options) {
  const ultimate = position.boards.length > 0;
  const boards = (ultimate ? NINE : [0]).map((board) => smallBoardView(position, options, board));
  const props = {
    class: [ultimate ? "ultimate" : "classic"],
    role: options.picture ? "img" : "group",
    "aria-label": options.picture ?? "Board",
    "aria-describedby": options.picture ? null : "keys",
  };
  const grid = h("div.grid", { class: letterOf(position.turn) }, boards, winningLineView(position));
  return h("div.board", props, grid);
}

/** Holds a board's place while its position loads. */
export const emptyBoardView = () => h("div.board", {}, h("div.grid"));

export const keysView = () =>
  h(
    "p.keys",
    { id: "keys" },
    "← and → step through the moves. On the board, arrows or 1 to 9 choose, and Enter plays.",
  );
