// The dialog: a question, or a link with its QR code.

import { closeDialog } from "../control/dialogs.js";
import { h } from "../dom.js";
import { button, copyButton, linkField, PRIMARY } from "./parts.js";

const QUIET_ZONE = 4;

/** @param {Question} question */
function questionView({ text, yes, no, danger, act, others = [] }) {
  const closeAnd = (/** @type {() => void} */ then) => () => {
    closeDialog();
    then();
  };
  const style = others.length > 0 ? {} : danger ? { class: "danger" } : PRIMARY;
  return [
    h("h2", { id: "dialog-title" }, text),
    h(
      "div.actions",
      {},
      button(yes, closeAnd(act), undefined, style),
      others.map(([label, other]) => button(label, closeAnd(other))),
      button(no, closeDialog, undefined, { autofocus: true }),
    ),
  ];
}

/**
 * Without `rows`, it holds the code's place.
 * @param {string[]} [rows]
 */
export function codeView(rows) {
  if (!rows) return h("div.code");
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
    codeView(code),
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
