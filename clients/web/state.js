// All that the page knows. The modules in control/ change it, and those in views/ draw it.

/** @type {State} */
export const state = {
  view: "start",
  screen: null,
  stored: new Map(),
  storageFails: false,
  offline: false,
  keyPrompt: null,
  notice: "",
  copied: "",
  dialog: null,
  creating: false,
  startProblem: null,
  descriptions: new Map(),
  cursor: null,
  pointed: null,
  visit: null,
  lastGameId: "",
  analysis: null,
  exercise: null,
  puzzlePage: null,
  playerPage: null,
  home: null,
  ladder: null,
  tournamentPage: null,
  tournamentForm: null,
  seeking: false,
  standing: null,
  listedGames: new Map(),
  nextFinished: "",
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
