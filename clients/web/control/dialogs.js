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

/**
 * Gives a link its QR code. It is still shown as text if that cannot be had.
 * @param {{link: string, code?: string[]}} target
 */
export async function loadCode(target) {
  const headers = { "Tictactoe-Origin": location.origin };
  const response = await fetch("qr", { method: "POST", body: target.link, headers }).catch(
    () => null,
  );
  if (response?.ok) update(target, { code: (await response.text()).trim().split("\n") });
}

/** @param {Handover} handover */
export function showLink(handover) {
  update(state, { dialog: { handover } });
  loadCode(handover);
}
