// Copying, also on plain HTTP, where there is no clipboard API.

import { state, update } from "../state.js";

const CONFIRMATION_MS = 2000;
let timer = 0;

/** @param {string} text */
function copyBySelection(text) {
  const focused = document.activeElement;
  const field = document.createElement("textarea");
  Object.assign(field, { value: text, readOnly: true, className: "unseen" });
  // Nothing outside an open dialog can be selected.
  (document.querySelector("dialog") ?? document.body).append(field);
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  if (focused instanceof HTMLElement) focused.focus();
  return copied;
}

/** @type {(button: string, text: string) => Promise<void>} */
export async function copy(button, text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    if (!copyBySelection(text)) {
      update(state, { notice: `This browser will not copy. Select it here: ${text}` });
      return;
    }
  }
  update(state, { copied: button });
  clearTimeout(timer);
  timer = window.setTimeout(() => update(state, { copied: "" }), CONFIRMATION_MS);
}
