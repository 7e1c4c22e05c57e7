// The API's messages as the page reads them, and the page's own state. Only tsc reads this file.

type Mark = "MARK_X" | "MARK_O";
type MarkOrNone = Mark | "MARK_UNSPECIFIED";
type Variant = "VARIANT_CLASSIC" | "VARIANT_ULTIMATE";
type Tiebreak = "TIEBREAK_NONE" | "TIEBREAK_MOST_BOARDS";
type OfferKind = "OFFER_KIND_DRAW" | "OFFER_KIND_TAKEBACK";

interface Move {
  board: number;
  cell: number;
}

interface Allow {
  draw: boolean;
  takeback: boolean;
  rematch: boolean;
  abort: boolean;
}

interface Player {
  name: string;
  open: boolean;
  keepName: boolean;
  botLevel: number;
  timeLeft?: string;
  may?: Allow;
}

interface TimeControl {
  initial?: string;
  increment?: string;
  perMove?: string;
  firstMove?: string;
}

/** The fields of a Game that its moves decide. DescribePosition gives only these. */
interface Position {
  variant: Variant;
  tiebreak: Tiebreak;
  state: "GAME_STATE_WAITING" | "GAME_STATE_IN_PROGRESS" | "GAME_STATE_FINISHED";
  turn: MarkOrNone;
  winner: MarkOrNone;
  result: string;
  endReason: string;
  legalMoves: Move[];
  requiredBoard: number;
  boards: string[];
  winningLine: number[];
  lastMove?: Move;
  record: string;
  rows: string[];
}

interface Game extends Position {
  id: string;
  version: number;
  nextMoveNumber: number;
  x: Player;
  o: Player;
  timeControl?: TimeControl;
  turnDeadline?: string;
  createTime: string;
  updateTime: string;
  offer?: { kind: OfferKind; mark: Mark; version: number };
  rematchId: string;
  rematchDeadline?: string;
}

interface GameEvent {
  version: number;
  declined?: { mark: Mark; kind: OfferKind };
  takenBack?: { mark: Mark };
  timeAdded?: { mark: Mark; amount: string };
}

interface ScoredMove {
  move: Move;
  score: number;
  outcome: string;
}

interface Verdict {
  moveNumber: number;
  played: ScoredMove;
  best: ScoredMove;
  judgement: string;
}

interface PositionQuery {
  variant: Variant;
  tiebreak: Tiebreak;
  position?: string;
  record: string;
}

interface Description {
  game: Position;
  position: string;
  sendsTo: number[];
}

interface CreateReply {
  game: Game;
  xToken: string;
  oToken: string;
  xInvitation: string;
  oInvitation: string;
  webUrl: string;
}

interface GetReply {
  game: Game;
  serverTime: string;
}

interface WatchMessage {
  game?: Game;
  event?: GameEvent;
  heartbeat?: { serverTime: string };
}

interface Settings {
  variant: string;
  opponent: string;
  level: string;
  side: string;
  clock: string;
  tiebreak: string;
  name: string;
  secondName: string;
  sound: boolean;
  tapTwice: boolean;
}

/** What this device holds in one game. */
interface Seats {
  tokens: Partial<Record<Mark, string>>;
  /** The invitation that this device gives out. */
  invitation?: string;
  /** A link on the server's public address. */
  webUrl?: string;
}

/** What the device stores, by kind. All but the first two are kept for each game. */
interface Stored {
  settings: Partial<Settings>;
  key: string;
  seats: Seats;
  /** The game as last seen, for the list. */
  game: Game;
  /** A move that was sent and not yet answered. */
  move: { move: Move; moveNumber: number; seatToken: string };
  /** A join that the person agreed to, not yet answered. */
  join: { invitation: string; name: string; seatToken: string };
}

/** One stay on a game's screen. */
interface Visit {
  id: string;
  /** Aborted when the person leaves. */
  signal: AbortSignal;
  game: Game | null;
  /** The server's time when the game was first read. */
  openedAt: number;
  /** The newest event that the stream has given. */
  event: GameEvent | null;
  /** Earlier positions, by record. */
  past: Map<string, Position>;
  /** How many moves the board shows, or null to follow the game. */
  ply: number | null;
  /** Why the game cannot be shown. */
  problem: string;
  /** From the link, until it is used or declined. */
  invitation: string;
  confirming: "resign" | "draw" | null;
  /** Whether a request other than a move is on its way. */
  busy: boolean;
  rematch: Game | null;
  /** The review so far, or null if none has begun. */
  verdicts: Verdict[] | null;
}

interface Analysis {
  variant: Variant;
  tiebreak: Tiebreak;
  /** The position that `moves` start from. Empty for the empty board. */
  position: string;
  moves: string[];
  ply: number;
  /** The position at `ply`, or while that loads, the one before. */
  shown: Description | null;
  loading: boolean;
  scores: ScoredMove[] | null;
  pasted: string;
  /** Why the pasted text was refused. */
  problem: string;
}

interface State {
  view: "start" | "game" | "review" | "games" | "analysis" | "rules";
  /** A copy of the device's storage. */
  stored: Map<string, unknown>;
  offline: boolean;
  keyPrompt: "missing" | "wrong" | "malformed" | null;
  /** A message that stays until it is dismissed or the screen changes. */
  notice: string;
  /** The name of the button whose text was just copied. */
  copied: string;
  creating: boolean;
  /** DescribePosition's answers by query; null while one is on its way. */
  descriptions: Map<string, Description | null>;
  /** The cell that is the board's tab stop. */
  cursor: Move | null;
  /** The cell whose consequence the board previews. */
  pointed: Move | null;
  visit: Visit | null;
  analysis: Analysis | null;
  gamesShown: number;
  /** Listed games that the server no longer has. */
  goneGames: Set<string>;
}

interface BoardOptions {
  /** Plays a legal move. Without it the board can only be read. */
  onPlay?: (move: Move) => void;
  sendsTo?: number[];
  /** Best first. */
  scores?: ScoredMove[];
  verdict?: Verdict;
  /** A move that the server has not yet confirmed. */
  pending?: Move;
  /** Makes the board a picture with this description. */
  picture?: string;
}

interface ElementView {
  tag: string;
  props: Record<string, unknown>;
  children: View[];
}

type View = ElementView | string;
type Child = View | false | null | undefined | Child[];
