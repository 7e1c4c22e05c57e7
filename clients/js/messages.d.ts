// Made from the protos by generator/generate.js. Do not edit it.

import type { Call, Stream } from "./calls.js";

export interface Calls {
  /** Creates a game. An empty request gives a playable classic game. */
  createGame: Call<CreateGameRequest, CreateGameResponse>;
  /** Returns a game as it is now. */
  getGame: Call<GetGameRequest, GetGameResponse>;
  /** Plays one move. */
  makeMove: Call<MakeMoveRequest, MakeMoveResponse>;
  /** Streams each version of a game once and in order, and ends OK after the last. */
  watchGame: Stream<WatchGameRequest, WatchGameResponse>;
  /** Takes an open seat. */
  joinGame: Call<JoinGameRequest, JoinGameResponse>;
  /** Gives up a game in progress, on either player's turn. */
  resignGame: Call<ResignGameRequest, ResignGameResponse>;
  /** Lists one owner's or one player's games, newest first. */
  listGames: Call<ListGamesRequest, ListGamesResponse>;
  /** Removes a game, in any state. Only an admin can remove a rated game while it is in progress. */
  deleteGame: Call<DeleteGameRequest, DeleteGameResponse>;
  /** Offers a draw or asks for a takeback, on either player's turn. */
  makeOffer: Call<MakeOfferRequest, MakeOfferResponse>;
  /** Accepts or declines the other seat's offer. */
  answerOffer: Call<AnswerOfferRequest, AnswerOfferResponse>;
  /** Calls a game off, while it waits or until both seats have moved. */
  abortGame: Call<AbortGameRequest, AbortGameResponse>;
  /** Makes a finished game's rematch, or takes the caller's seat in it. */
  createRematch: Call<CreateRematchRequest, CreateRematchResponse>;
  /** Ends a game with the result that its owner or an admin gives. */
  endGame: Call<EndGameRequest, EndGameResponse>;
  /** Gives a game's owner its secrets again. */
  getSecrets: Call<GetSecretsRequest, GetSecretsResponse>;
  /** Says which seat a token holds, for a device that has been given only the token. */
  getSeat: Call<GetSeatRequest, GetSeatResponse>;
  /** Streams every version of an owner's games that were made with `feed`, and their removals. */
  watchFeed: Stream<WatchFeedRequest, WatchFeedResponse>;
  /** Wins a game whose other player has gone away. */
  claimWin: Call<ClaimWinRequest, ClaimWinResponse>;
  /** Streams one owner's, player's or tournament's games as records, newest first. */
  exportGames: Stream<ExportGamesRequest, ExportGamesResponse>;
  /** Finds the best move. It answers early with a proof, or, `cut_short`, to meet the call's deadline. */
  analyzePosition: Call<AnalyzePositionRequest, AnalyzePositionResponse>;
  /** Judges each move of a game, from the last backwards, and then sends the verdicts in order. */
  reviewGame: Stream<ReviewGameRequest, ReviewGameResponse>;
  /** Shows the board that a record or a position stands for, without searching. It lets a caller with no rules code draw an analysis board. */
  describePosition: Call<DescribePositionRequest, DescribePositionResponse>;
  /** Draws a board as a picture. Over HTTP the answer is the picture itself. */
  drawBoard: Call<DrawBoardRequest, DrawBoardResponse>;
  /** Makes a player, with one device. */
  createPlayer: Call<CreatePlayerRequest, CreatePlayerResponse>;
  /** Returns a player's profile. */
  getPlayer: Call<GetPlayerRequest, GetPlayerResponse>;
  /** Changes a player's name. */
  updatePlayer: Call<UpdatePlayerRequest, UpdatePlayerResponse>;
  /** Ends a player's games, and takes their name and id out of everything stored. */
  deletePlayer: Call<DeletePlayerRequest, DeletePlayerResponse>;
  /** Makes a code that brings one more device in. */
  createLinkCode: Call<CreateLinkCodeRequest, CreateLinkCodeResponse>;
  /** Makes a new token one of the player's who gave out the code. */
  redeemLinkCode: Call<RedeemLinkCodeRequest, RedeemLinkCodeResponse>;
  /** Stops a token, or all the player's others, from working. */
  signOut: Call<SignOutRequest, SignOutResponse>;
  /** Streams how a player's games stand: at once, and again whenever that changes. */
  watchPlayer: Stream<WatchPlayerRequest, WatchPlayerResponse>;
  /** Turns Web Push on or off for one device. */
  setPushEndpoint: Call<SetPushEndpointRequest, SetPushEndpointResponse>;
  /** Lists the ladder. For an admin, it also finds players by name. */
  listPlayers: Call<ListPlayersRequest, ListPlayersResponse>;
  /** Returns what each of a player's latest rated games did to their rating. */
  getRatingHistory: Call<GetRatingHistoryRequest, GetRatingHistoryResponse>;
  /** Returns the fixed ratings of the server's bots. */
  listLevels: Call<ListLevelsRequest, ListLevelsResponse>;
  /** Makes a player unrated again, for an admin. */
  resetRating: Call<ResetRatingRequest, ResetRatingResponse>;
  /** Asks for a game, against anyone who wants the same or against one player. */
  createSeek: Call<CreateSeekRequest, CreateSeekResponse>;
  /** Starts the game that another player seeks. */
  acceptSeek: Call<AcceptSeekRequest, AcceptSeekResponse>;
  /** Takes a seek back, or declines a challenge. */
  cancelSeek: Call<CancelSeekRequest, CancelSeekResponse>;
  /** Streams how a room stands: at once, and again when that changes. */
  watchLobby: Stream<WatchLobbyRequest, WatchLobbyResponse>;
  /** Makes a tournament that players can join. */
  createTournament: Call<CreateTournamentRequest, CreateTournamentResponse>;
  /** Enters a player or a bot, before the start or later. */
  joinTournament: Call<JoinTournamentRequest, JoinTournamentResponse>;
  /** Withdraws a player or a bot. A game that has begun goes on. */
  leaveTournament: Call<LeaveTournamentRequest, LeaveTournamentResponse>;
  /** Pairs the first round. It needs two players. */
  startTournament: Call<StartTournamentRequest, StartTournamentResponse>;
  /** Makes no more games. Those in progress go on, and count. */
  endTournament: Call<EndTournamentRequest, EndTournamentResponse>;
  /** Says what one game counts as in the standings. The game itself, and any rating, stay as they are. */
  setResult: Call<SetResultRequest, SetResultResponse>;
  /** Returns a tournament as it is now. */
  getTournament: Call<GetTournamentRequest, GetTournamentResponse>;
  /** Streams how a tournament stands: at once, and again when that changes. */
  watchTournament: Stream<WatchTournamentRequest, WatchTournamentResponse>;
  /** Returns the standings as a CSV file. */
  exportStandings: Call<ExportStandingsRequest, ExportStandingsResponse>;
  /** Returns a puzzle, and never its solution. */
  getPuzzle: Call<GetPuzzleRequest, GetPuzzleResponse>;
  /** Judges the last of the moves so far, and answers it. It is safe to repeat. */
  tryPuzzle: Call<TryPuzzleRequest, TryPuzzleResponse>;
}

/** What DescribePosition gives of a game. */
export type Position = Omit<Game, "x" | "o" | "createTime" | "updateTime">;

/** A google.rpc.Status. */
export interface Status {
  /** The gRPC code. */
  code: number;
  /** What to do, for a person. */
  message: string;
  details: StatusDetail[];
}

/** A google.rpc.ErrorInfo or RetryInfo. */
export interface StatusDetail {
  "@type": string;
  /** For a program, such as CELL_TAKEN. */
  reason?: string;
  domain?: string;
  metadata?: Record<string, string>;
  retryDelay?: string;
}

/** Which game is played. */
export type Variant =
  | "VARIANT_UNSPECIFIED"
  | "VARIANT_CLASSIC"
  | "VARIANT_ULTIMATE";

/** Who wins an Ultimate game in which every board closes without a line of boards. */
export type Tiebreak =
  | "TIEBREAK_UNSPECIFIED"
  | "TIEBREAK_NONE"
  | "TIEBREAK_MOST_BOARDS";

/** The stages of a game, in order. */
export type GameState =
  | "GAME_STATE_UNSPECIFIED"
  | "GAME_STATE_WAITING"
  | "GAME_STATE_IN_PROGRESS"
  | "GAME_STATE_FINISHED";

/** One of the two sides. */
export type Mark =
  | "MARK_UNSPECIFIED"
  | "MARK_X"
  | "MARK_O";

/** How a game ended. */
export type EndReason =
  | "END_REASON_UNSPECIFIED"
  | "END_REASON_LINE"
  | "END_REASON_NO_MOVES"
  | "END_REASON_MOST_BOARDS"
  | "END_REASON_RESIGNATION"
  | "END_REASON_TIMEOUT"
  | "END_REASON_AGREEMENT"
  | "END_REASON_ABORTED"
  | "END_REASON_NO_SHOW"
  | "END_REASON_ADJUDICATION"
  | "END_REASON_ABANDONED";

/** What can be asked for, besides moving and resigning. A game has only what it was created with. */
export interface Allow {
  /** MakeOffer, of a draw. */
  draw: boolean;
  /** MakeOffer, of a takeback. */
  takeback: boolean;
  /** CreateRematch. */
  rematch: boolean;
  /** AbortGame. */
  abort: boolean;
  /** EndGame, which is the owner's, and so never in a player's `may`. */
  adjudication: boolean;
  /** ClaimWin. It is in a player's `may` while the opponent, whether there or not, is to move. */
  claim: boolean;
}

/** How strong a player is at one variant, by Glicko-2. */
export interface Rating {
  /** Always set. */
  variant: Variant;
  /** 1500 for a newcomer. */
  value: number;
  /** How unsure `value` is: 350 for a newcomer. Our clients put "?" after a rating above 110. */
  deviation: number;
  /** How many rated games it comes from. */
  games: number;
}

/** Whoever has a seat. */
export interface Player {
  /** "X" or "O" if none was given. Holds no control characters. */
  name: string;
  /** Whether the seat still waits for someone to join. */
  open: boolean;
  /** 1 to 10 if the server plays this seat; otherwise 0. */
  botLevel: number;
  /** The player's bank as the current turn began. Unset if the game has no bank. */
  timeLeft?: string;
  /** What this seat may ask for in this version. Unset if the game allows nothing. */
  may?: Allow;
  /** Whether the seat was created open, with a name that whoever joins cannot change. */
  keepName: boolean;
  /** The id of the player who has the seat, or for whom a rematch keeps it. Empty unless the seat was taken with a `player_token`. */
  playerId: string;
  /** As it was when the game began. Set only in a rated game that has begun. */
  rating?: Rating;
}

/** A place to put a mark. Cells and boards are numbered 1 to 9 in reading order. */
export interface Move {
  /** 1 to 9 in Ultimate; 0 in classic. */
  board: number;
  /** 1 to 9. */
  cell: number;
}

/** The state of one of Ultimate's boards. */
export type BoardState =
  | "BOARD_STATE_UNSPECIFIED"
  | "BOARD_STATE_OPEN"
  | "BOARD_STATE_X_WON"
  | "BOARD_STATE_O_WON"
  | "BOARD_STATE_DRAWN";

/** The clocks of a game: a bank, a limit for each move, or both. They run while it is in progress. */
export interface TimeControl {
  /** Each player's bank, from 100 ms to 30 days. Unset for none. */
  initial?: string;
  /** Added to a player's bank after each of their moves, up to 30 days. Needs `initial`. */
  increment?: string;
  /** The longest that one move may take, from 100 ms to 30 days. Unset for no limit. */
  perMove?: string;
  /** How long each seat has for its first move, from 100 ms to 30 days, in place of the other limits and at no cost to its bank. Missing it is a no-show. Unset to treat that move as any other. */
  firstMove?: string;
  /** Whether time that the service's own failure takes from a clock or a `join_timeout` is given back. Unset means yes. In a Game, it is always set. */
  forgiveOutages: boolean;
}

/** What a finished game counts as. */
export type GameResult =
  | "GAME_RESULT_UNSPECIFIED"
  | "GAME_RESULT_X_WINS"
  | "GAME_RESULT_O_WINS"
  | "GAME_RESULT_DRAW"
  | "GAME_RESULT_ABORTED";

/** What one seat can ask of the other. */
export type OfferKind =
  | "OFFER_KIND_UNSPECIFIED"
  | "OFFER_KIND_DRAW"
  | "OFFER_KIND_TAKEBACK";

/** An offer that waits for the other seat's answer. */
export interface Offer {
  /** What is offered. */
  kind: OfferKind;
  /** Who offers it. */
  mark: Mark;
  /** The version that its event made. AnswerOffer names it by this. */
  version: number;
}

/** A game at one version, with all that a caller needs to draw it or to pick a move. */
export interface Game {
  /** A random UUID in lower case, never reused. Whoever knows it may read and watch the game. */
  id: string;
  /** Always set. */
  variant: Variant;
  /** Always set. */
  tiebreak: Tiebreak;
  /** Always set. */
  state: GameState;
  /** Unspecified unless someone has won. `result` tells a draw from a game that was called off. */
  winner: Mark;
  /** Unspecified until the game is finished. */
  endReason: EndReason;
  /** The first player. Always set, except by DescribePosition. */
  x: Player;
  /** The second player. Always set, except by DescribePosition. */
  o: Player;
  /** Who is to move. Unspecified unless the game is in progress. */
  turn: Mark;
  /** The number of events so far. */
  version: number;
  /** The `move_number` to send with the next move or offer. Odd for X, and never reused. */
  nextMoveNumber: number;
  /** In ascending order. Empty unless the game is in progress. */
  legalMoves: Move[];
  /** The board that the next move must be in, or 0 if there is no such board. */
  requiredBoard: number;
  /** Boards 1 to 9. Empty in classic. */
  boards: BoardState[];
  /** The three cells (classic) or boards (Ultimate) that won. Of several lines, the first of rows, columns and diagonals. */
  winningLine: number[];
  /** Unset before the first move. */
  lastMove?: Move;
  /** The moves that stand, such as "1 3 4" or, board then cell, "55 53". */
  record: string;
  /** The grid as it looks: 3 or 9 strings of 'X', 'O' and '.'. */
  rows: string[];
  /** Unset if the game has no clock. */
  timeControl?: TimeControl;
  /** When the player to move loses on time. Unset unless a clock is running. */
  turnDeadline?: string;
  /** As given at creation. */
  labels: Record<string, string>;
  /** The time of the first event. Always set, except by DescribePosition. */
  createTime: string;
  /** The time of the latest event. Always set, except by DescribePosition. */
  updateTime: string;
  /** When the game will be removed if nothing more happens. Unset while a deadline runs, and if the game is kept for ever, as by default it is once anyone has moved. */
  expireTime?: string;
  /** Unspecified until the game is finished. */
  result: GameResult;
  /** What was turned on at creation. Unset if nothing was. */
  allow?: Allow;
  /** The offer that stands, if one does. */
  offer?: Offer;
  /** As given at creation. */
  joinTimeout?: string;
  /** When the game ends as a no-show. Set only while it waits, and has such a limit. */
  joinDeadline?: string;
  /** The id that this game's rematch has or would have. Empty unless `allow.rematch`. */
  rematchId: string;
  /** Until when the rematch can be made. Set once the game is finished, if it can have one. */
  rematchDeadline?: string;
  /** Whether the game's versions are in its owner's feed. */
  feed: boolean;
  /** Whether `turn_deadline` is the limit for a first move, which costs the mover's bank nothing. */
  onFirstMove: boolean;
  /** Whether the result changes the players' ratings. */
  rated: boolean;
  /** The tournament that made this game. Empty for any other. */
  tournamentId: string;
}

/** A new game and its secrets. The server keeps none of the secrets. */
export interface CreateGameResponse {
  /** The game as it is now. Always set. */
  game: Game;
  /** Lists and deletes the games made with it. */
  ownerToken: string;
  /** Moves and resigns for X. Empty if that seat is open, a bot's or a player's. */
  xToken: string;
  /** Moves and resigns for O. Empty if that seat is open, a bot's or a player's. */
  oToken: string;
  /** Seats one player as X through JoinGame. Empty unless that seat was created open. */
  xInvitation: string;
  /** Seats one player as O through JoinGame. Empty unless that seat was created open. */
  oInvitation: string;
  /** Shows the game in a browser, and holds no secret. With "#invitation=" and an invitation after it, it offers that seat. Empty unless the server has --public_url. */
  webUrl: string;
}

/** Who is to have a seat. */
export interface Seat {
  /** Up to 64 code points once trimmed, with no control characters. Defaults to "X" or "O". */
  name: string;
  /** Leaves the seat to whoever brings its invitation to JoinGame. */
  open: boolean;
  /** Has the server play the seat, from 1 (weak) to 10 (full strength). */
  botLevel: number;
  /** For an open seat: it keeps `name`, whatever name is sent to JoinGame. */
  keepName: boolean;
  /** Gives the seat, which must be neither open nor a bot's, to this token's player. The response then holds no token for it, and `name` defaults to theirs. */
  playerToken: string;
}

/** The settings of a new game. */
export interface CreateGameRequest {
  /** Defaults to classic. */
  variant: Variant;
  /** Defaults to none. Only Ultimate may have another. */
  tiebreak: Tiebreak;
  /** The first player. */
  x?: Seat;
  /** The second player. */
  o?: Seat;
  /** A record of moves that are on the board from the start. They must not end the game. */
  opening: string;
  /** Unset for no clocks. */
  timeControl?: TimeControl;
  /** For finding the game with ListGames: up to 16, with keys of 1 to 63 bytes and values of up to 256. */
  labels: Record<string, string>;
  /** A random secret of 16 to 256 printable ASCII characters. The server makes one if it is empty. */
  ownerToken: string;
  /** Any text up to 128 bytes; needs `owner_token`. A repeat with the same owner, request id and settings returns the same game, as it is now, and the same secrets. */
  requestId: string;
  /** If a bot is to move, answers once it has, or shortly before the call's deadline. */
  waitForBot: boolean;
  /** What the players and the owner may ask for. Unset for nothing. */
  allow?: Allow;
  /** How long an open seat waits before the game ends as a no-show, from 100 ms to 30 days. Unset for no limit. */
  joinTimeout?: string;
  /** Whether the game's versions go into its owner's feed, for WatchFeed. */
  feed: boolean;
  /** Whether the result changes ratings. Each seat must be a player's, a bot's, or open for a player to join, and not both a bot's. It rules out `opening`, `allow.takeback` and `allow.adjudication`. With no bank and no limit for a move, the game gets a week a move. */
  rated: boolean;
}

/** The game was created. */
export type EventCreated = Record<string, never>;

/** Someone took an open seat. */
export interface EventJoined {
  /** The seat. */
  mark: Mark;
}

/** A move was made. It may have ended the game. */
export interface EventMoved {
  /** Who moved. */
  mark: Mark;
  /** Where. Always set. */
  move: Move;
  /** From 1, counting both players' moves and the opening. A takeback makes it jump. */
  moveNumber: number;
}

/** A player resigned. */
export interface EventResigned {
  /** The loser. */
  mark: Mark;
}

/** A player's time ran out. */
export interface EventTimedOut {
  /** The loser. */
  mark: Mark;
}

/** A player made an offer, which now stands. */
export interface EventOffered {
  /** Who made it. */
  mark: Mark;
  /** What was offered. */
  kind: OfferKind;
}

/** An offer was declined. A bot declines a draw at once, with no `offered` before it. */
export interface EventDeclined {
  /** Who declined it. */
  mark: Mark;
  /** What had been offered. */
  kind: OfferKind;
}

/** A draw offer was accepted. */
export interface EventDrawAgreed {
  /** Who accepted it. */
  mark: Mark;
}

/** The game went back to just before a player's last move. */
export interface EventTakenBack {
  /** Who asked for it, and is now to move. */
  mark: Mark;
}

/** A player called the game off. */
export interface EventAborted {
  /** Who. */
  mark: Mark;
}

/** The game was called off because a player did not come. */
export interface EventNoShow {
  /** That seat. Unspecified if neither seat was taken. */
  mark: Mark;
}

/** The owner or an admin ended the game. */
export interface EventAdjudicated {
  /** With what. */
  result: GameResult;
}

/** The player to move, or one who has yet to join, got back time that an outage had taken. */
export interface EventTimeAdded {
  /** Who. */
  mark: Mark;
  /** How much later `turn_deadline`, or `join_deadline`, now is. Always set. */
  amount: string;
}

/** A player was away for too long, and the other claimed the game. */
export interface EventAbandoned {
  /** The loser. */
  mark: Mark;
}

/** One change to a game. Each makes one version. */
export interface Event {
  /** The version that this event made. Creation is 1. */
  version: number;
  /** Never earlier than the event before. A timeout or a no-show is dated at its deadline. Always set. */
  time: string;
  /** The game was created. */
  created?: EventCreated;
  /** Someone took an open seat. */
  joined?: EventJoined;
  /** A move was made. */
  moved?: EventMoved;
  /** A player resigned. */
  resigned?: EventResigned;
  /** A player's time ran out. */
  timedOut?: EventTimedOut;
  /** A player made an offer. */
  offered?: EventOffered;
  /** An offer was declined. */
  declined?: EventDeclined;
  /** A draw offer was accepted. */
  drawAgreed?: EventDrawAgreed;
  /** Moves were taken back. */
  takenBack?: EventTakenBack;
  /** A player called the game off. */
  aborted?: EventAborted;
  /** A player did not come. */
  noShow?: EventNoShow;
  /** The owner or an admin ended the game. */
  adjudicated?: EventAdjudicated;
  /** Time lost to an outage was given back. */
  timeAdded?: EventTimeAdded;
  /** A player went away. */
  abandoned?: EventAbandoned;
}

/** A game, never older than a change that was answered before the call began. */
export interface GetGameResponse {
  /** The game as it is now. Always set. */
  game: Game;
  /** Every event from version 1, if asked for. */
  events: Event[];
  /** The server's clock, by which deadlines go. Always set. */
  serverTime: string;
}

/** The result of a move. */
export interface MakeMoveResponse {
  /** The game as it is now. Always set. */
  game: Game;
}

/** One move by one seat. */
export interface MakeMoveRequest {
  /** The game's UUID. */
  gameId: string;
  /** Says who is moving. */
  seatToken: string;
  /** One of the game's `legal_moves`. */
  move?: Move;
  /** The game's `next_move_number`. It makes the call safe to repeat: if this seat already played this move at this number, the answer is OK. 0 skips the check. */
  moveNumber: number;
  /** If a bot is to move next, answers once it has, or shortly before the call's deadline. */
  waitForBot: boolean;
}

/** Shows that a quiet stream is alive. */
export interface WatchGameResponseHeartbeat {
  /** The last version sent: one less than the next to come. */
  version: number;
  /** The server's clock, by which deadlines go. Always set. */
  serverTime: string;
}

/** Which seats are being watched with their own tokens, on any replica. A bot is always present. */
export interface Presence {
  /** Whether X is. */
  x: boolean;
  /** Whether O is. */
  o: boolean;
  /** From when ClaimWin will be granted against the seat that is to move. Unset unless that seat is away, in a game that can be claimed. */
  claimTime?: string;
}

/** One of: `game` with `event`, `presence`, or `heartbeat`. */
export interface WatchGameResponse {
  /** The game as it was at this version. */
  game?: Game;
  /** What made this version. */
  event?: Event;
  /** Sent when there has been nothing else to send for a while. */
  heartbeat?: WatchGameResponseHeartbeat;
  /** Sent only if asked for. It is no version. */
  presence?: Presence;
}

/** The seat that was taken. */
export interface JoinGameResponse {
  /** The game as it is now. Always set. */
  game: Game;
  /** The side that the caller plays. */
  mark: Mark;
  /** Moves and resigns for that side. The game's creator never learns it. Empty for a player. */
  seatToken: string;
}

/** A claim on an open seat. */
export interface JoinGameRequest {
  /** The game's UUID. */
  gameId: string;
  /** From CreateGame. It decides the seat. */
  invitation: string;
  /** Limited as a seat's name is. If it is empty, or the seat has `keep_name`, the name stays. */
  name: string;
  /** A new random secret of 16 to 256 printable ASCII characters. It makes the call safe to repeat. The server makes one if it is empty. */
  seatToken: string;
  /** If a bot is to move, answers once it has, or shortly before the call's deadline. */
  waitForBot: boolean;
  /** In place of `seat_token`: gives the seat to this token's player, and `name` defaults to theirs. With no invitation, it takes the seat that a rematch keeps for them. */
  playerToken: string;
}

/** The result of a resignation. */
export interface ResignGameResponse {
  /** The finished game. Always set. */
  game: Game;
}

/** A resignation. It is safe to repeat. */
export interface ResignGameRequest {
  /** The game's UUID. */
  gameId: string;
  /** Says who is resigning. */
  seatToken: string;
}

/** One page of games. */
export interface ListGamesResponse {
  /** By `create_time` and then `id`, both descending. */
  games: Game[];
  /** Empty on the last page. Only this marks the end: a page before it may be short. */
  nextPageToken: string;
}

/** Which games to list: an owner's or a player's. An admin who names neither lists them all. */
export interface ListGamesRequest {
  /** As given to, or returned by, CreateGame. An unknown owner has no games. */
  ownerToken: string;
  /** Keeps games in any of these states. Empty keeps all. */
  states: GameState[];
  /** Keeps games that have all of these labels. */
  labels: Record<string, string>;
  /** The most games to return: 50 by default, and cut to 500. */
  pageSize: number;
  /** The `next_page_token` of the page before, or empty for the first. */
  pageToken: string;
  /** Lists the games in which this token's player has a seat. */
  playerToken: string;
  /** The same, by the player's id. Anyone but an admin gets only the games of the public lobby. */
  playerId: string;
}

/** The game is gone. A repeat gets GAME_NOT_FOUND. */
export type DeleteGameResponse = Record<string, never>;

/** Which game to remove. */
export interface DeleteGameRequest {
  /** The game's UUID. */
  gameId: string;
  /** The one that the game was made with. A caller who is an admin needs none, and removes the game's rematches too. */
  ownerToken: string;
}

/** The result of an offer. A bot answers at once: it grants a takeback, and declines a draw. */
export interface MakeOfferResponse {
  /** The game as it is now. Always set. */
  game: Game;
}

/** An offer. A repeat of the same seat, kind and number is OK, also once it has been answered. */
export interface MakeOfferRequest {
  /** The game's UUID. */
  gameId: string;
  /** Says who is offering. */
  seatToken: string;
  /** A draw offered while the other seat's draw offer stands accepts it. */
  kind: OfferKind;
  /** The game's `next_move_number`. It makes the call safe to repeat. 0 is whatever that is now. */
  moveNumber: number;
}

/** The result of an answer. */
export interface AnswerOfferResponse {
  /** The game as it is now. Always set. */
  game: Game;
}

/** An answer to the other seat's offer. The same answer again is OK. */
export interface AnswerOfferRequest {
  /** The game's UUID. */
  gameId: string;
  /** Says who is answering. */
  seatToken: string;
  /** The `version` of the game's `offer`. */
  offerVersion: number;
  /** False declines. */
  accept: boolean;
}

/** The result of calling a game off. */
export interface AbortGameResponse {
  /** The finished game. Always set. */
  game: Game;
}

/** A request to call a game off. It is safe to repeat. */
export interface AbortGameRequest {
  /** The game's UUID. */
  gameId: string;
  /** Says who is asking. */
  seatToken: string;
}

/** A seat in the rematch. */
export interface CreateRematchResponse {
  /** The rematch as it is now. Always set. */
  game: Game;
  /** The side that the caller plays in it. */
  mark: Mark;
}

/** A request to play again, with sides swapped. The first seat to ask makes the rematch, and the other's request starts it. It is safe to repeat. A rematch that was called off before it began has a rematch of its own, with the same sides. */
export interface CreateRematchRequest {
  /** The finished game's UUID. */
  gameId: string;
  /** The caller's token in that game, which plays in the rematch too. */
  seatToken: string;
}

/** The result of ending a game. */
export interface EndGameResponse {
  /** The finished game. Always set. */
  game: Game;
}

/** A result given by a game's owner. The same result again is OK. */
export interface EndGameRequest {
  /** The UUID of a game that is waiting or in progress. */
  gameId: string;
  /** The one that the game was made with. An admin needs none, and no `allow.adjudication`. */
  ownerToken: string;
  /** Required. */
  result: GameResult;
}

/** As in CreateGameResponse. The token of a player who joined is never among them. */
export interface GetSecretsResponse {
  /** Plays X. */
  xToken: string;
  /** Plays O. */
  oToken: string;
  /** Seats one player as X. */
  xInvitation: string;
  /** Seats one player as O. */
  oInvitation: string;
}

/** Which game's secrets to give. */
export interface GetSecretsRequest {
  /** The game's UUID. */
  gameId: string;
  /** The one that the game was made with. */
  ownerToken: string;
}

/** The seat that the token holds. */
export interface GetSeatResponse {
  /** The game as it is now. Always set. */
  game: Game;
  /** The side that the token plays. */
  mark: Mark;
}

/** Which token to look for. */
export interface GetSeatRequest {
  /** The game's UUID. */
  gameId: string;
  /** A token that may be of a seat in that game. */
  seatToken: string;
}

/** Shows that a quiet feed is alive. */
export interface WatchFeedResponseHeartbeat {
  /** The server's clock, by which deadlines go. Always set. */
  serverTime: string;
}

/** A cursor and one of: `game` with `event`, `removed_game_id`, `damaged_game_id`, or `heartbeat`. */
export interface WatchFeedResponse {
  /** Opaque. It works on any replica. Save it together with what you did about the message. */
  cursor: string;
  /** A game as it was at one version. Each game's versions come once, in order, without gaps. */
  game?: Game;
  /** What made that version. */
  event?: Event;
  /** A game that has been deleted or has expired. All its versions came before this. */
  removedGameId: string;
  /** Sent when there has been nothing else to send for a while. */
  heartbeat?: WatchFeedResponseHeartbeat;
  /** Stands in for a version of this game that cannot be read, because the game is damaged. */
  damagedGameId: string;
}

/** Whose feed to follow, and from where. */
export interface WatchFeedRequest {
  /** The one that the games were made with. */
  ownerToken: string;
  /** Resumes just after the message that had this. Without one, the feed starts at the oldest entry that is kept. If resuming would skip anything, the reason is CURSOR_EXPIRED. */
  cursor: string;
  /** Without a cursor, starts at the end instead, with a heartbeat. */
  fromNow: boolean;
  /** Keeps games that have all of these labels. */
  labels: Record<string, string>;
}

/** The result of a claim. */
export interface ClaimWinResponse {
  /** The finished game. Always set. */
  game: Game;
}

/** A claim on a game with `allow.claim` and a clock of under an hour, whose player to move has been away for a minute of their turn. It is safe to repeat. */
export interface ClaimWinRequest {
  /** The game's UUID. */
  gameId: string;
  /** Says who is claiming. */
  seatToken: string;
}

/** One game. The stream ends OK after the last. */
export interface ExportGamesResponse {
  /** The moves, with tags for the players, the clock, the time and the labels. Joined by blank lines, records make a file that our readers read. */
  record: string;
  /** Opaque. It works on any replica. */
  cursor: string;
  /** The game's UUID. */
  gameId: string;
}

/** Whose games to export. Give one of `owner_token`, `player_token` and `tournament_id`. */
export interface ExportGamesRequest {
  /** The one that the games were made with. */
  ownerToken: string;
  /** Exports the games in which this token's player has a seat. */
  playerToken: string;
  /** Resumes just after the message that had this. */
  cursor: string;
  /** Exports the games of this tournament. An unknown one has none. */
  tournamentId: string;
}

/** The result of perfect play, for the side to move. */
export type Outcome =
  | "OUTCOME_UNSPECIFIED"
  | "OUTCOME_WIN"
  | "OUTCOME_DRAW"
  | "OUTCOME_LOSS";

/** A move, and what it is worth to the side that makes it. */
export interface ScoredMove {
  /** A legal move. Always set. */
  move: Move;
  /** The result to expect after it, from 0 (a loss) to 1 (a win). */
  score: number;
  /** Set only when it is proven. */
  outcome: Outcome;
}

/** The engine's judgement. */
export interface AnalyzePositionResponse {
  /** A legal move. Always set. */
  bestMove: Move;
  /** Set only when it is proven. */
  outcome: Outcome;
  /** The result that the side to move can expect, from 0 (a loss) to 1 (a win). */
  score: number;
  /** A record of the expected play, starting with `best_move`. */
  bestLine: string;
  /** With `all_moves`: every legal move, best first. */
  moves: ScoredMove[];
  /** How many positions were looked at. */
  nodes: string;
  /** Whether the call's deadline left less than `time_budget` to think, so that the answer is weaker than was asked for. */
  cutShort: boolean;
  /** Whether it comes from the opening book, at once and whatever the budget. */
  fromBook: boolean;
}

/** How much of the expected result a move gave away. */
export type Judgement =
  | "JUDGEMENT_UNSPECIFIED"
  | "JUDGEMENT_GOOD"
  | "JUDGEMENT_INACCURACY"
  | "JUDGEMENT_MISTAKE"
  | "JUDGEMENT_BLUNDER";

/** The verdict on one move. */
export interface ReviewGameResponse {
  /** From 1, by its place in the record. */
  moveNumber: number;
  /** The move in the record. Always set. */
  played: ScoredMove;
  /** The best that was found, which may be the same. It never scores less, and its score is what the move before has left: 1 less that move's `played.score`. Always set. */
  best: ScoredMove;
  /** By the difference between the two. */
  judgement: Judgement;
  /** Unless the move was good: a record of the expected play after it, which shows why not. */
  line: string;
  /** 1 for the best move, falling evenly to 0 for a blunder. A side's accuracy is the mean of its moves'. */
  accuracy: number;
}

/** What the rules say of a position. */
export interface DescribePositionResponse {
  /** Has only the fields that the moves decide: no id, players, version, times or settings other than the variant and tiebreak. Its `record` is the request's, in the plain form. Always set. */
  game: Position;
  /** The position after those moves, as AnalyzePositionRequest takes it. */
  position: string;
  /** For each of `game.legal_moves`, the board that it sends the opponent to, or 0 if there is none. */
  sendsTo: number[];
  /** The position that `game.record` starts from. Empty for the empty board. */
  startPosition: string;
}

/** How a picture is encoded. */
export type PictureFormat =
  | "PICTURE_FORMAT_UNSPECIFIED"
  | "PICTURE_FORMAT_PNG"
  | "PICTURE_FORMAT_SVG";

/** What anyone who knows a player's id may see. */
export interface Profile {
  /** A random UUID in lower case. */
  id: string;
  /** Limited as a seat's name is. It may be empty, and need not be unique. */
  name: string;
  /** Whether the player is a program. */
  engine: boolean;
  /** When the player was made. Always set. */
  createTime: string;
  /** One for each variant in which they have played a rated game. */
  ratings: Rating[];
}

/** The player that was made. */
export interface CreatePlayerResponse {
  /** Always set. */
  profile: Profile;
}

/** A new player. A repeat returns the token's player as they are now. */
export interface CreatePlayerRequest {
  /** The first device's, newly chosen. */
  playerToken: string;
  /** Up to 64 code points once trimmed, with no control characters. */
  name: string;
  /** Whether the player is a program. It cannot be changed. */
  engine: boolean;
}

/** A player. */
export interface GetPlayerResponse {
  /** Always set. */
  profile: Profile;
  /** The `applicationServerKey` with which a browser subscribes to Web Push, in base64url. Empty unless `player_token` was given, and the server has an https --public_url. */
  pushKey: string;
}

/** Which player to read. Give one of the two. */
export interface GetPlayerRequest {
  /** Anyone's id. */
  playerId: string;
  /** The caller's own token. */
  playerToken: string;
}

/** The result of a renaming. */
export interface UpdatePlayerResponse {
  /** Always set. */
  profile: Profile;
}

/** A new name. It is for games to come, unless an admin gives it: then it replaces the name in all the player's games, within seconds. */
export interface UpdatePlayerRequest {
  /** The caller's own token. */
  playerToken: string;
  /** For an admin, in place of the token. */
  playerId: string;
  /** As in CreatePlayerRequest. */
  name: string;
}

/** The player is gone, and their games follow within seconds, whatever fails meanwhile. A game is resigned if both seats have moved, and otherwise called off. Opponents keep the moves and results. */
export type DeletePlayerResponse = Record<string, never>;

/** Which player to erase. A repeat with the token is OK. */
export interface DeletePlayerRequest {
  /** The caller's own token. */
  playerToken: string;
  /** For an admin, in place of the token. */
  playerId: string;
}

/** A secret that works once. Of a player's codes, the latest four work. */
export interface CreateLinkCodeResponse {
  /** Twelve digits and capital letters. */
  code: string;
  /** Ten minutes from now. Always set. */
  expireTime: string;
  /** Offers the code to a browser. Empty unless the server has --public_url. */
  webUrl: string;
}

/** Whom a code is for. */
export interface CreateLinkCodeRequest {
  /** The caller's own token. */
  playerToken: string;
  /** For an admin, in place of the token. */
  playerId: string;
}

/** Whose the device now is. */
export interface RedeemLinkCodeResponse {
  /** Always set. */
  profile: Profile;
}

/** A device that is to be a player's. A repeat with the same code and token is OK. */
export interface RedeemLinkCodeRequest {
  /** In any letter case. Spaces and hyphens are passed over, O is read as 0, and I and L as 1. */
  code: string;
  /** The new device's, newly chosen. */
  playerToken: string;
}

/** Within two seconds, no replica takes those tokens, and their streams have ended. */
export type SignOutResponse = Record<string, never>;

/** Which tokens to stop. It is safe to repeat. */
export interface SignOutRequest {
  /** The caller's own token. */
  playerToken: string;
  /** Keeps that token, and stops all the player's others and their link codes. */
  otherDevices: boolean;
}

/** Shows that a quiet stream is alive. */
export interface WatchPlayerResponseHeartbeat {
  /** The server's clock, by which deadlines go. Always set. */
  serverTime: string;
}

/** What has become of a seek. Every state but the first is final. */
export type SeekState =
  | "SEEK_STATE_UNSPECIFIED"
  | "SEEK_STATE_OPEN"
  | "SEEK_STATE_PAIRED"
  | "SEEK_STATE_CANCELLED"
  | "SEEK_STATE_DECLINED"
  | "SEEK_STATE_LAPSED";

/** One player's wish for a game. With `opponent_id` it is a challenge, which only those two see. */
export interface Seek {
  /** A UUID in lower case. */
  id: string;
  /** Who is seeking. Always set. */
  player: Profile;
  /** Always set. */
  variant: Variant;
  /** Always set. */
  tiebreak: Tiebreak;
  /** Unset for no clocks. */
  timeControl?: TimeControl;
  /** Whether the game will change ratings. */
  rated: boolean;
  /** Empty for the public room. */
  room: string;
  /** The only player who may accept, if there is one. */
  opponentId: string;
  /** Set once it is paired. */
  gameId: string;
  /** Always set. */
  state: SeekState;
  /** Always set. */
  createTime: string;
  /** The profile of `opponent_id`. */
  opponent?: Profile;
}

/** The stages of a tournament, in order. */
export type TournamentState =
  | "TOURNAMENT_STATE_UNSPECIFIED"
  | "TOURNAMENT_STATE_OPEN"
  | "TOURNAMENT_STATE_RUNNING"
  | "TOURNAMENT_STATE_FINISHED";

/** One player's place in a tournament. */
export interface Standing {
  /** A bot, and a player who has been erased, have an id that means something only in this tournament. */
  playerId: string;
  /** The player's present name. Empty for a bot, and for a player who has none or has been erased. */
  name: string;
  /** From 1. Players who are equal on points and on every tiebreak share a rank. */
  rank: number;
  /** 1 for a win and 0.5 for a draw. A bye in a Swiss counts as winning each game of the round. */
  points: number;
  /** The sum of the opponents' points. It is a Swiss's first tiebreak. */
  buchholz: number;
  /** The sum, over the games, of the points scored times the opponent's points. It is the next. */
  sonnebornBerger: number;
  /** The last tiebreak: games won, without byes and forfeits. */
  wins: number;
  /** Whether they are no longer paired. */
  withdrawn: boolean;
  /** 1 to 10 for one of the server's bots; otherwise 0. */
  botLevel: number;
  /** Whether the player is a program. */
  engine: boolean;
  /** The first round that they were there for. They have no points and no pairings from those before. */
  firstRound: number;
}

/** One game of a tournament, or a bye. */
export interface Pairing {
  /** From 1. */
  round: number;
  /** The `player_id` of a standing. */
  xId: string;
  /** The same. Empty for a bye. */
  oId: string;
  /** Empty for a bye, and while the game has not been made. The game may since have been removed. */
  gameId: string;
  /** What counts for the standings. Unspecified until it is known, and GAME_RESULT_ABORTED if it counts for nobody. A bye that gives points is GAME_RESULT_X_WINS. */
  result: GameResult;
  /** Whether the result comes from someone's not playing. */
  forfeit: boolean;
  /** Whether the organiser gave the result, with SetResult. */
  corrected: boolean;
}

/** How a tournament's players are paired. */
export type TournamentSystem =
  | "TOURNAMENT_SYSTEM_UNSPECIFIED"
  | "TOURNAMENT_SYSTEM_SWISS"
  | "TOURNAMENT_SYSTEM_ROUND_ROBIN";

/** A tournament as it stands. Its room is not shown, since a link to it should not open that too. */
export interface Tournament {
  /** A UUID in lower case. Whoever knows it may follow and join the tournament. */
  id: string;
  /** Always set. */
  state: TournamentState;
  /** Best first. Before the start, in the order of joining. */
  standings: Standing[];
  /** By round, with the leaders first. The games of one meeting follow each other. */
  pairings: Pairing[];
  /** As given at creation. */
  name: string;
  /** Always set. */
  system: TournamentSystem;
  /** How many there will be. 0 until the start, if that depends on who joins. */
  rounds: number;
  /** The latest to have begun, or 0. */
  round: number;
  /** 1 or 2. */
  gamesPerPairing: number;
  /** When it starts by itself. Unset if it waits for StartTournament. */
  startTime?: string;
  /** Always set. */
  variant: Variant;
  /** Always set. */
  tiebreak: Tiebreak;
  /** That of its games. Always set. */
  timeControl: TimeControl;
  /** Whether its games change ratings. */
  rated: boolean;
  /** How many have joined and not withdrawn. */
  playerCount: number;
  /** Always set. */
  createTime: string;
}

/** Either `profile` with `games`, `seeks` and `tournaments`, or `heartbeat` alone. A slow reader skips to the newest. */
export interface WatchPlayerResponse {
  /** The player. */
  profile?: Profile;
  /** The newest 100 unfinished games, and any that has ended since the last message. Those that wait for this player come first, and within each part the latest to change. */
  games: Game[];
  /** How many of the games wait for this player: to move, or to answer a rematch. */
  awaiting: number;
  /** Sent when there has been nothing else to send for a while. */
  heartbeat?: WatchPlayerResponseHeartbeat;
  /** The player's own seeks, and the newest 20 challenges to them, newest first. One that has closed stays for at least a minute. */
  seeks: Seek[];
  /** Up to 20 unfinished tournaments that the player is in, without standings or pairings. */
  tournaments: Tournament[];
}

/** Whose games to follow. A broken stream is just opened again. */
export interface WatchPlayerRequest {
  /** The caller's own token. */
  playerToken: string;
}

/** The endpoint is stored. */
export type SetPushEndpointResponse = Record<string, never>;

/** Where to tell a device that a game waits for its player. */
export interface SetPushEndpointRequest {
  /** That device's token. */
  playerToken: string;
  /** The `endpoint` of the browser's subscription, up to 2,048 bytes. Empty turns push off. Messages have no payload, so the subscription's keys are not needed. */
  endpoint: string;
}

/** One page of players. */
export interface ListPlayersResponse {
  /** The ladder is by rating, highest first. An admin's search is by name. */
  profiles: Profile[];
  /** Empty on the last page. */
  nextPageToken: string;
}

/** Which players to list: the ladder, or for an admin who gives no `variant`, everyone. */
export interface ListPlayersRequest {
  /** For an admin: keeps names that start with this, with A to Z in either case. */
  namePrefix: string;
  /** The most players to return: 50 by default, and cut to 500. */
  pageSize: number;
  /** The `next_page_token` of the page before, or empty for the first. */
  pageToken: string;
  /** Whose ladder: that of the players with a rated game of this variant. Defaults to classic. */
  variant: Variant;
  /** Lists the engines' ladder in place of the people's. */
  engines: boolean;
}

/** What one game did to one rating. */
export interface RatingChange {
  /** When the game ended. Always set. */
  time: string;
  /** The rating after it. */
  value: number;
  /** Negative if the rating fell. */
  change: number;
  /** Given only for the player's own token, since an id lets anyone read the game. */
  gameId: string;
}

/** One rating's history. */
export interface GetRatingHistoryResponse {
  /** The latest 200, oldest first. */
  changes: RatingChange[];
}

/** Whose history to read. Give `player_id` or `player_token`. */
export interface GetRatingHistoryRequest {
  /** Anyone's id. */
  playerId: string;
  /** The caller's own token. */
  playerToken: string;
  /** Defaults to classic. */
  variant: Variant;
}

/** One strength of bot. */
export interface ListLevelsResponseLevel {
  /** 1 to 10. */
  botLevel: number;
  /** From matches between the levels. */
  rating: number;
}

/** The bots' ratings. */
export interface ListLevelsResponse {
  /** Weakest first. */
  levels: ListLevelsResponseLevel[];
}

/** The player has left that ladder. Their opponents' ratings stay as they are. */
export type ResetRatingResponse = Record<string, never>;

/** Which rating to forget, with its history. It is safe to repeat. */
export interface ResetRatingRequest {
  /** The player's id. */
  playerId: string;
  /** Unspecified is every variant. */
  variant: Variant;
}

/** The seek that was made. */
export interface CreateSeekResponse {
  /** As it is now. Always set. */
  seek: Seek;
}

/** A new seek. A player can have 10 open. */
export interface CreateSeekRequest {
  /** The caller's own token. */
  playerToken: string;
  /** Any text up to 128 bytes. A repeat with the same player, request id and settings returns the same seek as it is now, until a day after it has closed. */
  requestId: string;
  /** Defaults to classic. */
  variant: Variant;
  /** Defaults to none. */
  tiebreak: Tiebreak;
  /** Unset for no clocks. With a clock of under an hour the game is quick, and its `first_move` defaults to 30 s. */
  timeControl?: TimeControl;
  /** Whether the game is to change ratings. With no clock, it then gets a week a move. */
  rated: boolean;
  /** Limited as a name is, with A to Z in either case. Empty is the public room, and any other is known only to those who are told its name. */
  room: string;
  /** Makes it a challenge to this player. */
  opponentId: string;
}

/** The game that has begun. */
export interface AcceptSeekResponse {
  /** Always set. */
  game: Game;
}

/** Which seek to accept. A repeat gives the same game, as it is now. */
export interface AcceptSeekRequest {
  /** The seek's UUID. */
  seekId: string;
  /** The caller's own token. */
  playerToken: string;
}

/** What became of the seek. */
export interface CancelSeekResponse {
  /** If it was paired first, it has a `game_id`, and that game is on. Always set. */
  seek: Seek;
}

/** Which seek to close. It is safe to repeat. */
export interface CancelSeekRequest {
  /** The seek's UUID. */
  seekId: string;
  /** The token of the seeker, or of the player who was challenged. */
  playerToken: string;
}

/** Shows that a quiet stream is alive. */
export interface WatchLobbyResponseHeartbeat {
  /** The server's clock, by which deadlines go. Always set. */
  serverTime: string;
}

/** Either how the room stands, or `heartbeat` alone. A slow reader skips to the newest. */
export interface WatchLobbyResponse {
  /** The newest 50 that are open. */
  seeks: Seek[];
  /** The newest 12 of the room's games that are in progress. */
  games: Game[];
  /** Its newest 20 unfinished tournaments, without standings or pairings. */
  tournaments: Tournament[];
  /** How many seeks are open in all. */
  seekCount: number;
  /** How many games are in progress in all, counted up to 10,000. */
  gameCount: number;
  /** Sent when there has been nothing else to send for a while. */
  heartbeat?: WatchLobbyResponseHeartbeat;
}

/** Which room to follow. A broken stream is just opened again. */
export interface WatchLobbyRequest {
  /** As in CreateSeekRequest. */
  room: string;
}

/** The tournament after the call. */
export interface CreateTournamentResponse {
  /** Always set. */
  tournament: Tournament;
  /** Shows it in a browser, where anyone can join. Empty unless the server has --public_url. */
  webUrl: string;
}

/** The settings of a new tournament. */
export interface CreateTournamentRequest {
  /** Required: a random secret of 16 to 256 printable ASCII characters. It makes the caller the organiser. */
  ownerToken: string;
  /** Any text up to 128 bytes. A repeat with the same owner, request id and settings returns the same tournament, as it is now. */
  requestId: string;
  /** Limited as a seat's name is. */
  name: string;
  /** Defaults to Swiss. */
  system: TournamentSystem;
  /** For a Swiss, up to 20. With 0, it is chosen at the start to suit the number of players. */
  rounds: number;
  /** 1, or 2 with sides swapped, which is the default. */
  gamesPerPairing: number;
  /** The room whose lobby lists it. Empty is the public one, where anyone can find it and join. */
  room: string;
  /** It starts by itself then, or as soon after as it has two players. Up to a year ahead. */
  startTime: string;
  /** Defaults to classic. */
  variant: Variant;
  /** Defaults to none. */
  tiebreak: Tiebreak;
  /** With no bank and no limit for a move, 5 minutes and 3 s a move. Missing `first_move` forfeits the game: it defaults to a minute, or to a day if the clock is an hour or more. */
  timeControl?: TimeControl;
  /** Whether its games change ratings. */
  rated: boolean;
}

/** The tournament after the call. */
export interface JoinTournamentResponse {
  /** Always set. */
  tournament: Tournament;
}

/** Who is to play. Give `player_token`, or else `owner_token` with `bot_level` or `player_id`. */
export interface JoinTournamentRequest {
  /** The tournament's UUID. */
  tournamentId: string;
  /** The caller's own token. Someone who left, or did not come, is paired again and keeps their record. */
  playerToken: string;
  /** The one that the tournament was made with. */
  ownerToken: string;
  /** Adds the bot of this level, from 1 to 10. */
  botLevel: number;
  /** Brings back someone who has been in the tournament. Only this undoes the organiser's removal. */
  playerId: string;
}

/** The tournament after the call. */
export interface LeaveTournamentResponse {
  /** Always set. */
  tournament: Tournament;
}

/** Who is to leave. Give `player_token`, or else `owner_token` with `bot_level` or `player_id`. */
export interface LeaveTournamentRequest {
  /** The tournament's UUID. */
  tournamentId: string;
  /** The caller's own token. */
  playerToken: string;
  /** The one that the tournament was made with. */
  ownerToken: string;
  /** Removes the bot of this level. */
  botLevel: number;
  /** Removes the player or bot with this id, who cannot then join again by themselves. */
  playerId: string;
}

/** The tournament after the call. */
export interface StartTournamentResponse {
  /** Always set. */
  tournament: Tournament;
}

/** Which tournament to start. */
export interface StartTournamentRequest {
  /** The tournament's UUID. */
  tournamentId: string;
  /** The one that the tournament was made with. */
  ownerToken: string;
}

/** The tournament after the call. */
export interface EndTournamentResponse {
  /** Always set. */
  tournament: Tournament;
}

/** Which tournament to end. */
export interface EndTournamentRequest {
  /** The tournament's UUID. */
  tournamentId: string;
  /** The one that the tournament was made with. */
  ownerToken: string;
}

/** The tournament after the call. */
export interface SetResultResponse {
  /** Always set. */
  tournament: Tournament;
}

/** The organiser's ruling on one game. The round then no longer waits for it. */
export interface SetResultRequest {
  /** The tournament's UUID. */
  tournamentId: string;
  /** The one that the tournament was made with. */
  ownerToken: string;
  /** The `game_id` of a pairing. */
  gameId: string;
  /** Required. */
  result: GameResult;
}

/** A tournament. */
export interface GetTournamentResponse {
  /** Always set. */
  tournament: Tournament;
}

/** Shows that a quiet stream is alive. */
export interface WatchTournamentResponseHeartbeat {
  /** The server's clock, by which deadlines go. Always set. */
  serverTime: string;
}

/** Either `tournament` with any `games`, or `heartbeat` alone. A slow reader skips to the newest. The stream stays open after the last round, since a result can still be corrected. */
export interface WatchTournamentResponse {
  /** How it stands. */
  tournament?: Tournament;
  /** If asked for: the latest game of each meeting in the latest round. */
  games: Game[];
  /** Sent when there has been nothing else to send for a while. */
  heartbeat?: WatchTournamentResponseHeartbeat;
}

/** A position of Ultimate, with no tiebreak, in which exactly one move wins by force. */
export interface Puzzle {
  /** The same on every server. */
  id: string;
  /** The moves that lead to the position. The solver is the side to move. */
  record: string;
  /** How hard it is. It follows players' first tries. */
  rating: number;
  /** How many moves of the solver's the quickest win takes, against the best defence. */
  movesToWin: number;
}

/** A puzzle. */
export interface GetPuzzleResponse {
  /** Always set. */
  puzzle: Puzzle;
  /** With `player_token`: their rating at puzzles, which is apart from those of their games. */
  playerRating: number;
}

/** Which puzzle to get. Give `puzzle_id` or `daily`, or else only `player_token`. */
export interface GetPuzzleRequest {
  /** That puzzle. */
  puzzleId: string;
  /** The puzzle of the day, which changes at midnight UTC. */
  daily: boolean;
  /** By itself: one that the player has not tried, near their rating. It is the same until they do. */
  playerToken: string;
}

/** What a try has come to. */
export type PuzzleVerdict =
  | "PUZZLE_VERDICT_UNSPECIFIED"
  | "PUZZLE_VERDICT_CONTINUE"
  | "PUZZLE_VERDICT_SOLVED"
  | "PUZZLE_VERDICT_WRONG";

/** The verdict on a try. */
export interface TryPuzzleResponse {
  /** Of the first move if that is wrong, and otherwise of the last. */
  verdict: PuzzleVerdict;
  /** With CONTINUE: the defender's move. */
  reply?: Move;
  /** With WRONG: a record of best play from after the wrong move to the end of the game. */
  refutation: string;
  /** With WRONG: what is left for the solver, a draw or a loss. */
  outcome: Outcome;
  /** With `player_token`, once the try has ended: their rating at puzzles. */
  playerRating: number;
  /** With the same: what their first try at this puzzle did to that rating. */
  ratingChange: number;
}

/** A try, from its start. */
export interface TryPuzzleRequest {
  /** The puzzle's id. */
  puzzleId: string;
  /** A record of both sides' moves from the puzzle's position, which ends with one of the solver's. */
  moves: string;
  /** Optional. The first of a player's tries to end, solved or wrong, is rated. */
  playerToken: string;
}

export interface GetGameRequest {
  /** The game's UUID, in any letter case. */
  gameId: string;
  /** Whether to return its history too. */
  includeEvents: boolean;
}

export interface WatchGameRequest {
  /** The game's UUID. */
  gameId: string;
  /** The first version to send, at most one past the current. 0 starts at the current version. To resume a broken stream, send the last version received plus one. */
  fromVersion: number;
  /** If the game does not exist yet, waits for it, with heartbeats, and starts at version 1. It is for following a `rematch_id`. */
  waitForGame: boolean;
  /** Makes that seat present for as long as this watch is open. */
  seatToken: string;
  /** Whether to be told who is present: once the watch has caught up, and whenever that changes. */
  presence: boolean;
}

export interface AnalyzePositionRequest {
  /** Defaults to whichever `position` or `record` is, and otherwise to classic. */
  variant: Variant;
  /** Defaults to the record's tag, and otherwise to none. Only Ultimate may have another. */
  tiebreak: Tiebreak;
  /** The moves that lead to the position, which must not be finished. */
  record: string;
  /** How long to think: 100 ms by default, and cut to 5 s. Waiting for a thread does not count. */
  timeBudget?: string;
  /** In place of `record`: boards 1 to 9 joined by "/", each its nine cells as "x", "o" or "."; the side to move; and the forced board or "-". Classic is one board and the side: "....x.... o". */
  position: string;
  /** Whether to score every legal move. They share the budget. */
  allMoves: boolean;
  /** In place of `time_budget`: how many positions to look at, cut to 20,000,000. The same request then gives the same answer, on any replica of one release, and is not cut short to meet a deadline. */
  nodeBudget: string;
}

export interface ReviewGameRequest {
  /** Defaults to whichever `record` is. */
  variant: Variant;
  /** Defaults to the record's tag, and otherwise to none. Only Ultimate may have another. */
  tiebreak: Tiebreak;
  /** The moves to judge. */
  record: string;
  /** For each move, as in AnalyzePositionRequest. A review is never cut short to meet a deadline. */
  timeBudget?: string;
  /** For each move, as in AnalyzePositionRequest. */
  nodeBudget: string;
  /** The first move to judge, for resuming a review that was cut off. 0 is 1. */
  fromMoveNumber: number;
}

export interface DescribePositionRequest {
  /** Defaults to whichever `position` or `record` is, and otherwise to classic. */
  variant: Variant;
  /** Defaults to the record's tag, and otherwise to none. Only Ultimate may have another. */
  tiebreak: Tiebreak;
  /** Where to start, written as in AnalyzePositionRequest. Empty for the empty board. */
  position: string;
  /** The moves to play from there. */
  record: string;
}

export interface DrawBoardRequest {
  /** A game's UUID, to draw it as it is now. */
  gameId: string;
  /** As in DescribePositionRequest. */
  record: string;
  /** As in DescribePositionRequest. */
  position: string;
  /** Defaults to PNG. */
  format: PictureFormat;
  /** As in DescribePositionRequest. */
  variant: Variant;
  /** As in DescribePositionRequest. */
  tiebreak: Tiebreak;
}

export interface DrawBoardResponse {
  contentType: string;
  /** In base64. */
  data: string;
}

export interface ListLevelsRequest {
  /** Defaults to classic. */
  variant: Variant;
}

export interface GetTournamentRequest {
  /** The tournament's UUID. */
  tournamentId: string;
}

export interface WatchTournamentRequest {
  /** The tournament's UUID. */
  tournamentId: string;
  /** Whether to be sent the boards too, and so a message when anyone has moved. */
  boards: boolean;
}

export interface ExportStandingsRequest {
  /** The tournament's UUID. */
  tournamentId: string;
}

export interface ExportStandingsResponse {
  contentType: string;
  /** In base64. */
  data: string;
}
