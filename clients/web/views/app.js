// The frame around every screen, and the tab's title.

import { currentDialog } from "../control/dialogs.js";
import { submitKey } from "../control/key.js";
import { turnsElsewhere } from "../control/player.js";
import { changeSettings, EMBEDDED, settings } from "../device.js";
import { h } from "../dom.js";
import { mayAnalyse } from "../game.js";
import { state, update } from "../state.js";
import { dialogView } from "./dialogs.js";
import { button, form, iconButton, messageView, PRIMARY, problemView } from "./parts.js";
import { seeksView } from "./seeks.js";

const NAME = "Tic-tac-toe";

/** @type {Record<string, string>} */
const PAGES = { games: "My games", analysis: "Analysis", rules: "Rules" };

const KEY_PROBLEMS = {
  missing: "",
  wrong: "The server does not accept that key.",
  malformed: "A key has only plain letters, digits and punctuation.",
};

/** It lies over the link's corner, so that nothing moves when it comes. */
function countView() {
  const turns = turnsElsewhere();
  const label = `Your turn in ${turns} ${state.visit ? "other " : ""}${turns === 1 ? "game" : "games"}`;
  return (
    turns > 0 &&
    h("span.count", { role: "img", "aria-label": label }, turns > 99 ? "99" : `${turns}`)
  );
}

function headerView() {
  const { visit } = state;
  const noAnalysis = visit && !visit.problem && !(visit.game && mayAnalyse(visit.game));
  const links = Object.entries(PAGES).map(([view, title]) => {
    const props = { href: `./?view=${view}`, "aria-current": state.view === view && "page" };
    return !(view === "analysis" && noAnalysis) && h("a", props, title);
  });
  const { sound } = settings();
  const toggle = () => changeSettings({ sound: !sound });
  const logo = h("img", { src: "icon.svg", alt: "", width: 30, height: 30 });
  return h(
    "header",
    {},
    h("a.brand", { href: "./", "aria-label": `${NAME}: new game` }, logo, h("span", {}, NAME)),
    h("nav", {}, countView(), links),
    iconButton("Sound", toggle, sound ? "sound" : "muted", { "aria-pressed": String(sound) }),
  );
}

/** @param {keyof typeof KEY_PROBLEMS} prompt */
function keyView(prompt) {
  const submit = () => submitKey(document.querySelector("input")?.value ?? "");
  const field = h("input", { type: "password", autocomplete: "off", "data-focus": true });
  const fields = form(
    "stack",
    submit,
    h("label.field", {}, "Key", field),
    problemView(KEY_PROBLEMS[prompt]),
    h("button.button.primary", {}, "Continue"),
  );
  const text = "Ask whoever runs it for one. It is kept on this device.";
  return messageView("This server needs a key", text, fields);
}

function screenView() {
  if (state.keyPrompt) return keyView(state.keyPrompt);
  if (state.screen) return state.screen.view();
  const reload = button("Try again", () => location.reload(), "again", PRIMARY);
  return messageView("This screen did not load", "The server may be out of reach.", reload);
}

/** Changes when the screen is a new one, which then takes the focus. */
function screenName() {
  if (state.keyPrompt) return "key";
  if (state.exercise) return `exercise ${state.exercise.title}`;
  if (!state.visit) return state.analysis?.setup ? "setup" : state.view;
  return state.visit.game?.id ?? "loading";
}

export function appView() {
  const { offline, notice, copied } = state;
  const dialog = currentDialog();
  const seeks = seeksView();
  const dismiss = iconButton("Dismiss", () => update(state, { notice: "" }), "X");
  return h(
    "div",
    {},
    !EMBEDDED && headerView(),
    h(
      "main",
      { key: screenName(), class: [EMBEDDED && "embedded", seeks.length > 0 && "above-seeks"] },
      screenView(),
    ),
    dialog && dialogView(dialog),
    h(
      "aside.toasts",
      { "aria-live": "polite", "aria-label": "Messages" },
      offline && h("p.toast.offline", {}, "Offline. Reconnecting…"),
      notice && h("p.toast.notice", {}, h("span", {}, notice), dismiss),
      copied && h("p.toast", {}, "Copied"),
      seeks,
    ),
  );
}

export function tabTitle() {
  const turns = turnsElsewhere();
  const parts = [state.offline && "Offline", state.screen?.title?.(), NAME];
  return (turns > 0 ? `(${turns}) ` : "") + parts.filter(Boolean).join(" · ");
}
