// Fills in the fields that make a call safe to repeat.

/** @typedef {Record<string, unknown>} Request */
/** @typedef {(gameId: unknown) => Promise<number>} NextMoveNumber */

// `crypto.randomUUID` is missing on plain HTTP.
export function newSecret() {
  const bytes = crypto.getRandomValues(new Uint8Array(20));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @type {(rpc: string, request: Request, nextMoveNumber: NextMoveNumber) => Promise<Request>} */
export async function makeRepeatable(rpc, request, nextMoveNumber) {
  const filled = { ...request };
  if (rpc === "CreateGame") {
    filled.ownerToken ||= newSecret();
    filled.requestId ||= newSecret();
  } else if (rpc === "CreateSeek" || rpc === "CreateTournament") {
    filled.requestId ||= newSecret();
  } else if (rpc === "JoinGame" && !filled.playerToken) {
    filled.seatToken ||= newSecret();
  } else if (rpc === "MakeMove" || rpc === "MakeOffer") {
    filled.moveNumber ||= await nextMoveNumber(filled.gameId);
  }
  return filled;
}
