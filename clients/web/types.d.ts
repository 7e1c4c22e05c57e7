// The page's own state, and short names for the API's messages. Only tsc reads this file.

type MarkOrNone = import("../js/index.js").Mark;
type Variant = import("../js/index.js").Variant;
type Tiebreak = import("../js/index.js").Tiebreak;
type OfferKind = import("../js/index.js").OfferKind;
type Move = import("../js/index.js").Move;
type Player = import("../js/index.js").Player;
type Profile = import("../js/index.js").Profile;
type Rating = import("../js/index.js").Rating;
type RatingChange = import("../js/index.js").RatingChange;
type Seek = import("../js/index.js").Seek;
type Lobby = import("../js/index.js").WatchLobbyResponse;
type Tournament = import("../js/index.js").Tournament;
type Entrant = import("../js/index.js").Standing;
type Pairing = import("../js/index.js").Pairing;
type GameResult = import("../js/index.js").GameResult;
type Presence = import("../js/index.js").Presence;
type TimeControl = import("../js/index.js").TimeControl;
type Position = import("../js/index.js").Position;
type Game = import("../js/index.js").Game;
type GameEvent = import("../js/index.js").Event;
type ScoredMove = import("../js/index.js").ScoredMove;
type Verdict = import("../js/index.js").ReviewGameResponse;
type Puzzle = import("../js/index.js").Puzzle;
type PuzzleReply = import("../js/index.js").GetPuzzleResponse;
type TryReply = import("../js/index.js").TryPuzzleResponse;
type Description = import("../js/index.js").DescribePositionResponse;
type Mark = Exclude<MarkOrNone, "MARK_UNSPECIFIED">;
type CreateRequest = Parameters<import("../js/index.js").Calls["createGame"]>[0];
type PositionQuery = Partial<import("../js/index.js").DescribePositionRequest>;

/** All that a board is drawn from. */
type Drawable = Pick<
  Position,
  | "rows"
  | "boards"
  | "turn"
  | "winner"
  | "requiredBoard"
  | "legalMoves"
  | "winningLine"
  | "lastMove"
  | "record"
>;

interface Settings {
  variant: Variant;
  opponent: string;
  level: string;
  side: string;
  clock: string;
  /** For a daily clock, how many a move may take. */
  days: string;
  tiebreak: Tiebreak;
  /** Whether games against the computer or a friend are rated, and whether those online are. */
  rated: boolean;
  ratedOnline: boolean;
  name: string;
  secondName: string;
  sound: boolean;
  tapTwice: boolean;
}

/** The player that this browser is a device of. */
interface Me {
  token: string;
  /** Empty until the server has answered. */
  id: string;
  name: string;
  /** Whether the person has asked for Web Push here. */
  push?: boolean;
}

/** What this device holds in one game. */
interface Seats {
  /** None for a player's seat, which their own token plays. */
  tokens: Partial<Record<MarkOrNone, string>>;
  /** The invitation that this device gives out. */
  invitation?: string;
  /** A link on the server's public address. */
  webUrl?: string;
  /** For a rematch, the game that it follows. */
  parentId?: string;
}

/** What the device stores, by kind. All but the first three are kept for each game or tournament. */
interface Stored {
  settings: Partial<Settings>;
  key: string;
  player: Me;
  seats: Seats;
  /** A game with a seat's own token, as last seen, for the list. */
  game: Game;
  /** A tournament that is run from this device. */
  organiser: { token: string; webUrl?: string; name: string; createTime: string };
  /** A move that was sent and not yet answered. */
  move: { move: Move; moveNumber: number; seatToken: string };
  /** A join that the person agreed to, not yet answered. With no token, it is the player's. */
  join: { invitation: string; name: string; seatToken?: string };
}

/** The newest event that a game's stream has given, and the game on each side of it. */
interface News {
  event: GameEvent;
  before?: Game;
  after: Game;
}

/** One stay on a game's screen. */
interface Visit {
  id: string;
  /** Aborted when the person leaves. */
  signal: AbortSignal;
  game: Game | null;
  /** The server's time when the game was first read. */
  openedAt: number;
  news: News | null;
  presence: Presence | null;
  /** The sides that have made an offer. */
  offered: Set<MarkOrNone>;
  /** Earlier positions, by record. */
  past: Map<string, Position>;
  /** How many moves the board shows, or null to follow the game. */
  ply: number | null;
  /** Why the game cannot be shown. */
  problem: string;
  /** A request that failed, and may work if it is made again. */
  trouble: { text: string; retry: () => void } | null;
  /** Why the last press did nothing. It goes when the game moves on. */
  nudge: string;
  /** From the link, until it is used. */
  invitation: string;
  justWatching: boolean;
  nameProblem: string;
  /** Whether a request other than a move is on its way. */
  busy: boolean;
  /** The latest that has been asked for, and its latest event. */
  rematch: Game | null;
  rematchEvent: GameEvent | null;
  /** What this game did to the player's rating, once that is known. */
  ratingChange: RatingChange | null;
  /** The review so far, or null if none has begun. */
  verdicts: Verdict[] | null;
  /** The numbers of the person's own mistakes whose answers they have found or asked for. */
  revealed: Set<number>;
}

interface Lesson {
  title: string;
  task: string;
  record: string;
  right: string[];
  /** O's answer to a wrong move, where that shows why it is wrong. */
  answers?: Record<string, string>;
  praise: string;
  hint: string;
}

/** What comes of one try at an exercise. */
interface Answer {
  /** "asked" if the exercise goes on from the end of `line`. */
  stage: "asked" | "wrong" | "right";
  /** The move that was tried, and what follows it. */
  line: string[];
  title: string;
  text: string;
}

/** A position in which there is a move to find. */
interface Task {
  title: string;
  text: string;
  /** The rules. */
  query: PositionQuery;
  /** Those that lead to the position. */
  moves: string[];
  judge: (move: string, exercise: Exercise) => Promise<Answer>;
}

interface Exercise extends Task {
  signal: AbortSignal;
  /** "judged" while a try is on its way, or its answer is. */
  stage: Answer["stage"] | "judged";
  /** Said in place of the title and the text. */
  news: { title: string; text: string } | null;
  /** The latest answer's, and how much of it is on the board. */
  line: string[];
  shown: number;
  board: Description | null;
  /** Counts the positions that have been asked for, so that only the last is shown. */
  loads: number;
  pending?: Move;
  hasFailed: boolean;
}

/** One stay at a puzzle. */
interface PuzzlePage {
  puzzle: Puzzle | null;
  daily: boolean;
  /** The player's, or 0 if there is none. */
  rating: number;
  /** What their first try did to it, once that has ended. */
  change: number | null;
  /** Why it cannot be shown. */
  problem: string;
}

interface Variation {
  move: string;
  next: Variation[];
}

/** The work on an analysis board, which the browser's history keeps. */
interface Board {
  variant: Variant;
  tiebreak: Tiebreak;
  /** The position that `moves` start from. Empty for the empty board. */
  position: string;
  tree: Variation;
  /** The line of the tree that the steps follow, and how much of it is shown. */
  moves: string[];
  ply: number;
}

/** A position that is being set up. */
interface Setup {
  rows: string[];
  /** What a tap puts in a cell: "X", "O" or ".". */
  tool: string;
  turn: string;
  /** The forced board, or "-". */
  board: string;
  problem: string;
}

interface Analysis extends Board {
  /** The position at `ply`, or while that loads, the one before. */
  shown: Description | null;
  loading: boolean;
  /** The move that was just tried, while its position loads. */
  pending?: Move;
  scores: ScoredMove[] | null;
  failure: { text: string; mayPass: boolean } | null;
  setup: Setup | null;
  pasted: string;
  /** Why the pasted text was refused. */
  problem: string;
}

/** Asked before something that cannot be undone. */
interface Question {
  text: string;
  yes: string;
  no: string;
  danger: boolean;
  act: () => void;
  /** More answers, beside `yes`. */
  others?: [label: string, act: () => void][];
  applies?: () => boolean;
}

/** A link for another person or device. */
interface Handover {
  title: string;
  text: string;
  link: string;
  /** What can be typed in place of the link. */
  typed?: string;
  /** The rows of its QR code, once they have come. */
  code?: string[];
}

interface Dialog {
  question?: Question;
  handover?: Handover;
}

/** One stay on a player's page. */
interface PlayerPage {
  /** From the address. Empty on the person's own page. */
  id: string;
  profile: Profile | null;
  /** Why the player cannot be shown. */
  problem: string;
  /** Empty if the server sends no Web Push. */
  pushKey: string;
  /** What has been typed. The name is null until it is changed. */
  name: string | null;
  code: string;
  nameProblem: string;
  codeProblem: string;
  busy: boolean;
  /** By variant. */
  history: Map<Variant, RatingChange[]>;
  /** Their latest games in the public lobby. */
  games: Game[];
}

/** One stay on the start screen. */
interface Home {
  /** Empty for the public one. */
  room: string;
  lobby: Lobby | null;
  /** Why the room cannot be shown. */
  problem: string;
  asksName: boolean;
}

interface Ladder {
  variant: Variant;
  engines: boolean;
  profiles: Profile[] | null;
  nextPageToken: string;
}

/** One stay on a tournament's page. */
interface TournamentPage {
  id: string;
  forProjector: boolean;
  tournament: Tournament | null;
  boards: Game[];
  /** Why it cannot be shown. */
  problem: string;
  nameProblem: string;
  /** The link that players open, and its QR code once that has come. */
  invitation: { link: string; code?: string[] };
  busy: boolean;
}

/** What the organiser has chosen for a new tournament. */
interface TournamentForm {
  name: string;
  variant: string;
  system: string;
  rounds: string;
  games: string;
  clock: string;
  /** In the device's time zone. Empty if the organiser will start it. */
  startTime: string;
  rated: boolean;
  listed: boolean;
  room: string;
  /** They stay the same, so that a second press cannot make a second tournament. */
  secretRoom: string;
  ownerToken: string;
  requestId: string;
  problem: string;
  busy: boolean;
}

/** What a file in screens/ gives the router. */
interface PageScreen {
  /** `signal` aborts when the person leaves. */
  open(query: URLSearchParams, signal: AbortSignal): void;
  view(): Child;
  title?(): string;
  /** Follows an arrow key, and says whether it did. */
  step?(down: number, across: number): boolean;
  /** Whether a reload would now cost the person something. */
  isBusy?(): boolean;
}

/** What the player's stream last said, without the games that have ended. */
interface PlayerStanding {
  games: Game[];
  /** How many at the front of those wait for the player. */
  awaiting: number;
  seeks: Seek[];
  tournaments: Tournament[];
  ratings: Rating[];
}

interface State {
  /** The screen's name in the address. */
  view: string;
  /** Null if it could not be loaded. */
  screen: PageScreen | null;
  /** A copy of the device's storage. */
  stored: Map<string, unknown>;
  storageFails: boolean;
  offline: boolean;
  keyPrompt: "missing" | "wrong" | "malformed" | null;
  /** A message that stays until it is dismissed or the screen changes. */
  notice: string;
  /** The name of the button whose text was just copied. */
  copied: string;
  dialog: Dialog | null;
  creating: boolean;
  startProblem: { text: string; aboutName: boolean } | null;
  /** DescribePosition's answers by query; null while one is on its way. */
  descriptions: Map<string, Description | null>;
  /** The cell that was last chosen by keyboard, and the record of the position then. */
  cursor: { move: Move; record: string } | null;
  /** The cell whose consequence the board previews. */
  pointed: Move | null;
  visit: Visit | null;
  lastGameId: string;
  analysis: Analysis | null;
  exercise: Exercise | null;
  puzzlePage: PuzzlePage | null;
  playerPage: PlayerPage | null;
  home: Home | null;
  ladder: Ladder | null;
  tournamentPage: TournamentPage | null;
  tournamentForm: TournamentForm | null;
  /** Whether a request about a seek is on its way. */
  seeking: boolean;
  /** Null until it is known. */
  standing: PlayerStanding | null;
  /** The player's other games, as far as they have been loaded. */
  listedGames: Map<string, Game>;
  /** The token of the next page of finished ones. Empty after the last, and null before the first. */
  nextFinished: string | null;
  gamesShown: number;
  /** Listed games that the server no longer has. */
  goneGames: Set<string>;
}

interface BoardOptions {
  /** Plays a legal move. Without it the board can only be read. */
  onPlay?: (move: Move) => void;
  /** Hears of a tap on a cell that cannot be played. */
  onMiss?: (move: Move) => void;
  /** Takes a tap on any cell, in place of those two. */
  onEdit?: (move: Move) => void;
  sendsTo?: number[];
  /** Best first. */
  scores?: ScoredMove[];
  verdict?: Verdict;
  hidesBetter?: boolean;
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
