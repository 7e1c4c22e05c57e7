// Someone at one tab, who finds things as a screen reader names them.

import assert from "node:assert/strict";

/** The limit on each wait. Only a failing test reaches it. */
export const PATIENCE_MS = 60_000;

const PLACES = [
  ["top left", "top", "top right"],
  ["left", "centre", "right"],
  ["bottom left", "bottom", "bottom right"],
].flat();

/** Runs in each tab before the page does. A click that the page swallows never gets this far. */
export function countClicks() {
  window.clicksTaken = 0;
  document.addEventListener("click", () => window.clicksTaken++, { capture: true });
}

export class Person {
  constructor(page) {
    this.page = page;
  }

  get gameId() {
    return new URL(this.page.url()).searchParams.get("game");
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  link(name) {
    return this.page.getByRole("link", { name, exact: true });
  }

  /** The cell of a move such as "53", or in classic "5". */
  cell(move, more = "") {
    const [cell, board] = [...move].reverse().map((digit) => PLACES[digit - 1]);
    const name = board ? `${board} board, ${cell} cell:` : `${cell} cell:`;
    return this.page.locator(`button[aria-label^="${name}" i]${more}`);
  }

  /** The page takes no press on what has only just appeared, so this presses until one is taken. */
  async click(control, how = "click") {
    const taken = () => this.page.evaluate(() => window.clicksTaken);
    const before = await taken();
    const deadline = performance.now() + PATIENCE_MS;
    // A cell that cannot be played says that it is disabled, and still takes a press.
    const force = (await control.getAttribute("aria-disabled")) === "true";
    while ((await taken()) === before) {
      assert.ok(performance.now() < deadline, `No press was taken on ${control}`);
      await control[how]({ force });
    }
  }

  press(name) {
    return this.click(this.button(name));
  }

  follow(name) {
    return this.click(this.link(name).first());
  }

  async choose(...names) {
    for (const name of names) await this.click(this.page.getByRole("radio", { name, exact: true }));
  }

  async openOptions() {
    await this.click(this.page.locator("summary"));
  }

  async type(label, text) {
    await this.page.getByLabel(label, { exact: true }).fill(text);
  }

  async sees(text) {
    await this.page.getByText(text).first().waitFor();
  }

  async seesNo(text) {
    await this.page.getByText(text).waitFor({ state: "detached" });
  }

  async seesHeading(name) {
    await this.page.getByRole("heading", { name, exact: true }).waitFor();
  }

  /** Waits until a cell's spoken name includes `words`. */
  async seesCell(move, words) {
    await this.cell(move, `[aria-label*="${words}"]`).waitFor();
  }

  async seesTitle(start) {
    await this.until((wanted) => document.title.startsWith(wanted), start);
  }

  /** Waits for a condition in the page. Playwright's own wait needs eval, which the page forbids. */
  async until(condition, argument) {
    const deadline = performance.now() + PATIENCE_MS;
    while (!(await this.page.evaluate(condition, argument))) {
      assert.ok(performance.now() < deadline, `Never came true: ${condition} of ${argument}`);
      await this.page.evaluate(() => new Promise(requestAnimationFrame));
    }
  }

  /** The labels of the buttons and links that act on the game. */
  actions() {
    return this.page.locator(".controls .button").allTextContents();
  }

  /** Plays moves, and waits for the server to confirm each. */
  async play(record) {
    for (const move of record.split(" ")) {
      await this.click(this.cell(move, "[aria-disabled=false]"));
      await this.cell(move, ':not([aria-label*="empty"], [aria-label*="being sent"])').waitFor();
    }
  }

  /** Chooses settings on the start screen, and starts the game. */
  async start(...choices) {
    await this.openOptions();
    await this.choose(...choices);
    await this.press("Play");
    await this.page.getByRole("status").waitFor();
  }

  invitationLink() {
    return this.page.getByLabel("Invitation link").inputValue();
  }

  /** This browser's player, as it has stored them. */
  async player() {
    const stored = await this.page.evaluate(() => JSON.parse(localStorage["tictactoe/player:"]));
    return { playerToken: stored.token, id: stored.id };
  }

  async join(name) {
    await this.type("Your name", name);
    await this.press("Join the game");
    await this.page.locator(".near", { hasText: "You" }).waitFor();
  }

  /** A headless tab is always visible, so this tells the page what a browser would. */
  async setHidden(hidden) {
    await this.page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, hidden);
  }

  async clockSeconds(letter) {
    const text = await this.page.getByRole("timer", { name: `${letter}'s clock` }).textContent();
    return text.split(":").reduce((total, part) => total * 60 + Number(part), 0);
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Opens another tab on this person's device. */
  async newTab(url = this.page.url()) {
    const tab = new Person(await this.page.context().newPage());
    await tab.page.goto(url);
    return tab;
  }
}

/** Has two people play a record in turn. */
export async function alternate(first, second, record) {
  for (const [index, move] of record.split(" ").entries()) {
    await (index % 2 === 0 ? first : second).play(move);
  }
}
