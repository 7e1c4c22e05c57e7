// All that the page knows. The modules in control/ change it, and those in views/ draw it.

/** @type {State} */
export const state = {
  view: "start",
  stored: new Map(),
  offline: false,
  keyPrompt: null,
  notice: "",
  copied: "",
  creating: false,
  descriptions: new Map(),
  cursor: null,
  pointed: null,
  visit: null,
  analysis: null,
  gamesShown: 0,
  goneGames: new Set(),
};

/** Fires "change" once for each batch of updates. */
export const changes = new EventTarget();
let announcing = false;

/**
 * Changes the state, or a part of it, and has the page drawn again.
 * @template {object} T
 * @param {T} part
 * @param {Partial<T>} [fields]
 */
export function update(part, fields) {
  Object.assign(part, fields);
  if (announcing) return;
  announcing = true;
  queueMicrotask(() => {
    announcing = false;
    changes.dispatchEvent(new Event("change"));
  });
}

/**
 * Tells the person why something failed, unless the cause is that they left the screen.
 * @param {unknown} error
 */
export function report(error) {
  if (error instanceof Error && error.name !== "AbortError") {
    update(state, { notice: error.message });
  }
}
