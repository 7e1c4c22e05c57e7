// The server's time, carried forward by the monotonic clock. The device's date is never read.

let offset = 0;

/** Milliseconds since 1970, by the server. */
export const serverNow = () => performance.now() + offset;

/**
 * Sets the clock from a reply. The time is taken as of the reply's arrival, so it is never ahead.
 * @param {string} timestamp
 */
export function setServerTime(timestamp) {
  offset = Date.parse(timestamp) - performance.now();
}

/**
 * Moves the clock on to a time that is known to have passed, as after a sleep or a slow reply.
 * @param {string} timestamp
 */
export function advanceServerTime(timestamp) {
  if (Date.parse(timestamp) > serverNow()) setServerTime(timestamp);
}

/** @type {(duration?: string) => number} */
export const milliseconds = (duration = "0s") => Number.parseFloat(duration) * 1000;

/**
 * Writes a time left as "2d 3h", "1:02:03", "4:56" or, under ten seconds, "0:07.3".
 * @param {number} left In milliseconds.
 */
export function formatClock(left) {
  const tenths = Math.floor(Math.max(0, left) / 100);
  const seconds = Math.floor(tenths / 10);
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  const pad = (/** @type {number} */ count) => String(count % 60).padStart(2, "0");
  if (hours >= 24) return `${Math.floor(hours / 24)}d ${hours % 24}h`;
  if (hours > 0) return `${hours}:${pad(minutes)}:${pad(seconds)}`;
  if (seconds >= 10) return `${minutes}:${pad(seconds)}`;
  return `0:${pad(seconds)}.${tenths % 10}`;
}
