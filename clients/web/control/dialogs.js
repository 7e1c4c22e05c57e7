// The one dialog: a question before something that cannot be undone, or a link to hand over.

import { state, update } from "../state.js";

/** @param {Question} question */
export function askFirst(question) {
  update(state, { dialog: { question } });
}

export function closeDialog() {
  update(state, { dialog: null });
}

/** The dialog to show. A question goes away by itself once it no longer applies. */
export function currentDialog() {
  if (state.dialog?.question?.applies?.() === false) state.dialog = null;
  return state.dialog;
}

/** @param {Handover} handover */
export async function showLink(handover) {
  const dialog = { handover };
  update(state, { dialog });
  // The link is still shown as text if its code cannot be had.
  const headers = { "Tictactoe-Origin": location.origin };
  const response = await fetch("qr", { method: "POST", body: handover.link, headers }).catch(
    () => null,
  );
  if (response?.ok) update(handover, { code: (await response.text()).trim().split("\n") });
}
