// Made from the protos by generator/generate.js. Do not edit it.

/** @type {import("./client.js").Rpc[]} */
export const RPCS = [
  { name: "CreateGame", method: "POST", path: "/v1/games" },
  { name: "GetGame", method: "GET", path: "/v1/games/{id}" },
  { name: "MakeMove", method: "POST", path: "/v1/games/{id}/moves" },
  { name: "WatchGame", method: "GET", path: "/v1/games/{id}/events", streams: true, watches: true },
  { name: "JoinGame", method: "POST", path: "/v1/games/{id}/join" },
  { name: "ResignGame", method: "POST", path: "/v1/games/{id}/resign" },
  { name: "ListGames", method: "POST", path: "/v1/games:list" },
  { name: "DeleteGame", method: "POST", path: "/v1/games/{id}/delete" },
  { name: "MakeOffer", method: "POST", path: "/v1/games/{id}/offers" },
  { name: "AnswerOffer", method: "POST", path: "/v1/games/{id}/answer" },
  { name: "AbortGame", method: "POST", path: "/v1/games/{id}/abort" },
  { name: "CreateRematch", method: "POST", path: "/v1/games/{id}/rematch" },
  { name: "EndGame", method: "POST", path: "/v1/games/{id}/end" },
  { name: "GetSecrets", method: "POST", path: "/v1/games/{id}/secrets" },
  { name: "GetSeat", method: "POST", path: "/v1/games/{id}/seat" },
  { name: "WatchFeed", method: "POST", path: "/v1/feed", streams: true, watches: true },
  { name: "AnalyzePosition", method: "GET", path: "/v1/analysis" },
  { name: "ReviewGame", method: "GET", path: "/v1/review", streams: true },
  { name: "DescribePosition", method: "GET", path: "/v1/position" },
  { name: "DrawBoard", method: "GET", path: "/v1/picture", givesFile: true },
];
