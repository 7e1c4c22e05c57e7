// Small pieces that several screens use.

import { copy } from "../control/clipboard.js";
import { changeSettings, settings } from "../device.js";
import { h } from "../dom.js";
import { letterOf } from "../game.js";
import { isLoopback } from "../links.js";
import { state } from "../state.js";

// Strokes on a grid of 24 by 24.
const ICONS = {
  X: "M6 6l12 12M18 6 6 18",
  O: "M12 5a7 7 0 0 1 0 14 7 7 0 0 1 0-14",
  draw: "M6 9h12M6 15h12",
  first: "M6 6v12M18 6l-7 6 7 6",
  back: "m15 6-7 6 7 6",
  forward: "m9 6 7 6-7 6",
  last: "M18 6v12M6 6l7 6-7 6",
  undo: "M9 5 4 10l5 5M4 10h11a4.5 4.5 0 0 1 0 9h-3",
  flag: "M6 21V4h12l-3 4.5 3 4.5H6",
  again: "M4 9h15l-4-4M20 15H5l4 4",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  check: "m5 13 4 4L19 7",
  share: "M12 15V3M8 7l4-4 4 4M5 12v8h14v-8",
  phone: "M7 3h10v18H7zM11 18h2",
  code: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h2v2h-2zM18 18h2v2h-2z",
  graph: "M4 4v16h16M8 14l4-5 3 3 5-6",
  search: "M10 4a6 6 0 0 1 0 12 6 6 0 0 1 0-12M15 15l5 5",
  person: "M12 4a4 4 0 0 1 0 8 4 4 0 0 1 0-8M5 21a7 6 0 0 1 14 0",
  download: "M12 4v11M8 11l4 4 4-4M5 20h14",
  cup: "M8 4h8v6a4 4 0 0 1-8 0zM8 6H4a4 4 0 0 0 4 5M16 6h4a4 4 0 0 1-4 5M12 14v6M8 20h8",
  plus: "M12 5v14M5 12h14",
  star: "m12 4 2.4 5.3 5.6.6-4.2 3.9L17 19.5l-5-2.9-5 2.9 1.2-5.7L4 9.9l5.6-.6z",
  sound: "M4 9v6h4l5 4V5L8 9zM16.5 9a4 4 0 0 1 0 6M19 6a8 8 0 0 1 0 12",
  muted: "M4 9v6h4l5 4V5L8 9zM17 9.5l5 5M22 9.5l-5 5",
  computer: "M5 8h14v11H5zM12 8V4M9.5 12.5v2M14.5 12.5v2M2 12v3M22 12v3",
  friend: "M21 3 3 10l7 4 4 7zM10 14l5-5",
  local:
    "M8 6a3 3 0 0 1 0 6 3 3 0 0 1 0-6M2 20a6 5 0 0 1 12 0M15 6a3 3 0 0 1 0 6M17 15a6 5 0 0 1 5 5",
  classic: "M9 3v18M15 3v18M3 9h18M3 15h18",
  ultimate:
    "M3 3h4v4H3zm7 0h4v4h-4zm7 0h4v4h-4zM3 10h4v4H3zm7 0h4v4h-4zm7 0h4v4h-4zM3 17h4v4H3zm7 0h4v4h-4zm7 0h4v4h-4z",
};

/** @typedef {keyof typeof ICONS} IconName */

/** @type {(name: IconName, kind?: string) => View} */
export const icon = (name, kind = "icon") =>
  h(
    `svg.${kind}`,
    { key: name, viewBox: "0 0 24 24", "aria-hidden": "true" },
    h("path", { d: ICONS[name], pathLength: 1 }),
  );

/** @type {(letter: string) => View} */
export const markIcon = (letter) => icon(letter === "X" ? "X" : "O", `mark.${letter}`);

/** @type {(text: string) => View} */
export const unseen = (text) => h("span.unseen", {}, text);

/** @type {(label: string, onclick: () => void, name?: IconName, props?: object) => View} */
export const button = (label, onclick, name, props) =>
  h("button.button", { key: label, type: "button", onclick, ...props }, name && icon(name), label);

/** @type {(label: string, href: string, name?: IconName, props?: object) => View} */
export const linkButton = (label, href, name, props) =>
  h("a.button", { key: label, href, ...props }, name && icon(name), label);

/** @type {(label: string, onclick: () => void, name: IconName, props?: object) => View} */
export const iconButton = (label, onclick, name, props) =>
  h(
    "button.button.quiet",
    { type: "button", onclick, "aria-label": label, title: label, ...props },
    icon(name),
  );

export const PRIMARY = { class: "primary" };
export const QUIET = { class: "quiet" };

/** @type {(label: string, text: string, props?: object) => View} */
export function copyButton(label, text, props) {
  const done = state.copied === label;
  return button(label, () => copy(label, text), done ? "check" : "copy", props);
}

/** @type {(handle: (value: string) => void) => (event: {target: HTMLInputElement}) => void} */
export const withValue = (handle) => (event) => handle(event.target.value);

/** @type {(selector: string, submit: () => void, ...children: Child[]) => View} */
export function form(selector, submit, ...children) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    submit();
  };
  return h(`form.${selector}`, { onsubmit }, children);
}

/** @type {(text?: string) => Child} */
export const problemView = (text) => text && h("p.problem", { role: "alert" }, text);

/** @type {(label: string, link: string) => View} */
export function linkField(label, link) {
  const onfocus = (/** @type {{target: HTMLInputElement}} */ event) => event.target.select();
  return h("input", { readonly: true, value: link, onfocus, "aria-label": label });
}

/** @type {(link: string) => Child} */
export const loopbackHint = (link) =>
  isLoopback(link) && h("p.hint", {}, "This address works only on this computer.");

/** @type {(label: string, checked: boolean, change: (checked: boolean) => void) => View} */
export const checkbox = (label, checked, change) =>
  h(
    "label.check",
    {},
    h("input", { type: "checkbox", checked, onchange: () => change(!checked) }),
    label,
  );

/** @type {(label: string, setting: "name" | "secondName", placeholder?: string) => View} */
export function nameField(label, setting, placeholder = "Optional") {
  const input = h("input", {
    value: settings()[setting],
    placeholder,
    maxlength: 64,
    autocomplete: "off",
    oninput: withValue((value) => changeSettings({ [setting]: value })),
  });
  return h("label.field", { key: setting }, label, input);
}

/**
 * Radio buttons, drawn as one strip.
 * @param {string} legend
 * @param {string} chosen
 * @param {(value: string) => void} choose
 * @param {[value: string, label: string, icon?: IconName][]} options
 */
export function choices(legend, chosen, choose, options) {
  const radios = options.map(([value, label, name]) => {
    const props = { type: "radio", name: legend, checked: value === chosen };
    const input = h("input", { ...props, onchange: () => choose(value) });
    return h("label", {}, input, name && icon(name), label);
  });
  return h("fieldset", { key: legend }, h("legend", {}, legend), h("div.choices", {}, radios));
}

/** @type {(chosen: string, choose: (value: string) => void) => View} */
export const variantChoices = (chosen, choose) =>
  choices("Game", chosen, choose, [
    ["VARIANT_ULTIMATE", "Ultimate", "ultimate"],
    ["VARIANT_CLASSIC", "Classic", "classic"],
  ]);

/** @type {(chosen: string, choose: (value: string) => void) => View} */
export const tiebreakChoices = (chosen, choose) =>
  choices("If nobody gets three boards in a line", chosen, choose, [
    ["TIEBREAK_NONE", "It is a draw"],
    ["TIEBREAK_MOST_BOARDS", "Most boards wins"],
  ]);

/** @type {(chosen: string, choose: (value: string) => void, first?: [string, string][]) => View} */
export const clockChoices = (chosen, choose, first = []) =>
  choices("Clock: minutes + seconds a move", chosen, choose, [
    ...first,
    ["bullet", "1+1"],
    ["blitz", "3+2"],
    ["rapid", "10+5"],
    ["daily", "Daily"],
  ]);

/**
 * A ranking, in which the person's own row stands out.
 * @type {(headings: string[], rows: {key: string, own: boolean, cells: Child[]}[]) => View}
 */
export function tableView(headings, rows) {
  const head = h(
    "tr",
    {},
    headings.map((text) => h("th", { scope: "col" }, text)),
  );
  const body = rows.map(({ key, own, cells }) =>
    h(
      "tr",
      { key, class: [own && "own"] },
      cells.map((cell) => h("td", {}, cell)),
    ),
  );
  return h("table.ranking", {}, h("thead", {}, head), h("tbody", {}, body));
}

/** @type {(title: string, text: string, ...children: Child[]) => View} */
export const messageView = (title, text, ...children) =>
  h("div.card.message", {}, h("h1", {}, title), h("p", {}, text), children);

/** @type {(headline: string | [string, string]) => Child} */
export const headlineView = (headline) =>
  Array.isArray(headline)
    ? [h("span.name", {}, headline[0]), h("span", {}, headline[1])]
    : headline;

/**
 * The line that says how things stand. Screen readers speak it, after `spoken`, whenever it changes.
 * @type {(mark: MarkOrNone, title: string | [string, string], detail: string, spoken?: string) => View}
 */
export const statusView = (mark, title, detail, spoken) =>
  h(
    "div.status",
    { role: "status" },
    spoken && unseen(spoken),
    mark === "MARK_UNSPECIFIED" ? icon("ultimate") : markIcon(letterOf(mark)),
    h("div", {}, h("h1.headline", {}, headlineView(title)), h("p", {}, detail)),
  );
