// The dialog: a question, or a link with its QR code.

import { closeDialog } from "../control/dialogs.js";
import { h } from "../dom.js";
import { button, copyButton, linkField, PRIMARY } from "./parts.js";

const QUIET_ZONE = 4;

/** @param {Question} question */
function questionView({ text, yes, no, danger, act }) {
  const agree = () => {
    closeDialog();
    act();
  };
  return [
    h("h2", { id: "dialog-title" }, text),
    h(
      "div.actions",
      {},
      button(yes, agree, undefined, danger ? { class: "danger" } : PRIMARY),
      button(no, closeDialog, undefined, { autofocus: true }),
    ),
  ];
}

/** @param {string[]} rows */
function codeView(rows) {
  const modules = rows.flatMap((row, y) =>
    [...row].map((module, x) => (module === "#" ? `M${x} ${y}h1v1h-1z` : "")),
  );
  const side = rows.length + 2 * QUIET_ZONE;
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`;
  const label = { role: "img", "aria-label": "QR code of the link" };
  return h("svg.code", { viewBox, ...label }, h("path", { d: modules.join("") }));
}

/** @param {Handover} handover */
function handoverView({ title, text, link, typed, code }) {
  return [
    h("h2", { id: "dialog-title" }, title),
    code ? codeView(code) : h("div.code"),
    h("p", {}, text),
    typed ? h("p.typed", {}, typed) : linkField("Link", link),
    h(
      "div.actions",
      {},
      copyButton("Copy", link, PRIMARY),
      button("Close", closeDialog, undefined, { autofocus: true }),
    ),
  ];
}

/** @param {Dialog} dialog */
export function dialogView({ question, handover }) {
  const props = {
    key: question?.text ?? handover?.link,
    class: [handover && "handover"],
    "aria-labelledby": "dialog-title",
    onclose: closeDialog,
  };
  return h(
    "dialog.card",
    props,
    question && questionView(question),
    handover && handoverView(handover),
  );
}
