// The frame around every screen, and the tab's title.

import { submitKey } from "../control/key.js";
import { changeSettings, settings } from "../device.js";
import { h } from "../dom.js";
import { mayAnalyse } from "../game.js";
import { state, update } from "../state.js";
import { analysisView } from "./analysis.js";
import { gameView } from "./game.js";
import { gamesView } from "./games.js";
import { form, iconButton, messageView } from "./parts.js";
import { rulesView } from "./rules.js";
import { startView } from "./start.js";
import { headline } from "./words.js";

const NAME = "Tic-tac-toe";

/** @type {Record<string, string>} */
const PAGES = { games: "My games", analysis: "Analysis", rules: "Rules" };

const KEY_PROBLEMS = {
  missing: "",
  wrong: "The server does not accept that key.",
  malformed: "A key has only plain letters, digits and punctuation.",
};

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
    h("nav", {}, links),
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
    KEY_PROBLEMS[prompt] && h("p.problem", { role: "alert" }, KEY_PROBLEMS[prompt]),
    h("button.button.primary", {}, "Continue"),
  );
  const text = "Ask whoever runs it for one. It is kept on this device.";
  return messageView("This server needs a key", text, fields);
}

function screenView() {
  if (state.keyPrompt) return keyView(state.keyPrompt);
  if (state.visit) return gameView(state.visit);
  if (state.analysis) return analysisView(state.analysis);
  if (state.view === "games") return gamesView();
  return state.view === "rules" ? rulesView() : startView();
}

/** Changes when the screen is a new one, which then takes the focus. */
function screenName() {
  if (state.keyPrompt) return "key";
  if (!state.visit) return state.view;
  return state.visit.game?.id ?? "loading";
}

export function appView() {
  const { offline, notice, copied } = state;
  const dismiss = iconButton("Dismiss", () => update(state, { notice: "" }), "X");
  return [
    headerView(),
    h("main", { key: screenName(), tabindex: -1 }, screenView()),
    h(
      "aside.toasts",
      { "aria-live": "polite", "aria-label": "Messages" },
      offline && h("p.toast.offline", {}, "Offline. Reconnecting…"),
      notice && h("p.toast.notice", {}, h("span", {}, notice), dismiss),
      copied && h("p.toast", {}, "Copied"),
    ),
  ];
}

export function tabTitle() {
  const game = state.visit?.game;
  const subject = game ? headline(game) : PAGES[state.view];
  return [state.offline && "Offline", subject, NAME].filter(Boolean).join(" · ");
}
