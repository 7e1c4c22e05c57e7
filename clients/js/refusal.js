// Tells the server's own refusals from the failures of whatever is in between.

const DOMAIN = "tictactoe";

/** @typedef {Partial<import("./messages.js").Status>} Status */

export class Refusal extends Error {
  /**
   * @param {number} code
   * @param {string} reason
   * @param {string} message
   * @param {{facts?: Record<string, string>, retryMs?: number}} [details]
   */
  constructor(code, reason, message, { facts = {}, retryMs } = {}) {
    super(message);
    this.name = "Refusal";
    this.code = code;
    this.reason = reason;
    this.facts = facts;
    this.retryMs = retryMs;
  }
}

/**
 * A Refusal if `status` is a google.rpc.Status with a reason of ours, and otherwise a plain Error.
 * @type {(status: Status | null, otherwise: string) => Error}
 */
export function errorOf(status, otherwise) {
  const details = Array.isArray(status?.details) ? status.details : [];
  const info = details.find((detail) => detail?.domain === DOMAIN);
  if (!status?.code || !info?.reason) return new Error(otherwise);
  const delay = details.find((detail) => detail.retryDelay)?.retryDelay;
  return new Refusal(status.code, info.reason, status.message ?? "", {
    facts: info.metadata,
    retryMs: delay ? Number.parseFloat(delay) * 1000 : undefined,
  });
}
