// An evening at a club, in ten browsers. It waits out two real no-shows, of a minute each.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { NETWORK_ERROR, PHONE, scenario, suite } from "./support/scene.js";

const ROUND_PATIENCE_MS = 240_000;

/** Plays the first free cell whenever it is their turn, and touches nothing else. */
class Pupil {
  #resting = false;
  #gone = false;

  constructor(person) {
    this.person = person;
    this.playing = this.#play();
  }

  async #play() {
    const cell = () => this.person.page.locator("button.cell.playable").first();
    while (!this.#gone) {
      const mayMove =
        !this.#resting &&
        (await cell()
          .count()
          .catch(() => 0));
      if (mayMove)
        await cell()
          .tap({ timeout: 2000 })
          .catch(() => {});
      await pause(600);
    }
  }

  rest(resting) {
    this.#resting = resting;
  }

  async leave() {
    this.#gone = true;
    await this.playing;
    await this.person.page.context().close();
  }
}

async function download(person, label) {
  const [file] = await Promise.all([person.page.waitForEvent("download"), person.press(label)]);
  return readFileSync(await file.path(), "utf8");
}

suite("tournament", () => {
  scenario(
    "three rounds for nine: one late, one absent, one on a new device, and a crash",
    async (scene, server, test) => {
      const teacher = await scene.open();
      await teacher.follow("Run a tournament");
      await teacher.type("Its name", "Class 4");
      await teacher.choose("Classic", "3", "One");
      await teacher.press("Make the tournament");
      await teacher.page.getByRole("img", { name: "QR code" }).waitFor();
      const link = await teacher.page.getByLabel("Link to join").inputValue();
      const reaches = (text) =>
        teacher.page.getByText(text).waitFor({ timeout: ROUND_PATIENCE_MS });

      const pupils = new Map();
      test.after(() => Promise.all([...pupils.values()].map((pupil) => pupil.leave())));
      const join = async (name) => {
        const person = await scene.open(link, PHONE);
        await person.type("Your name", name);
        await person.press("Join the tournament");
        await person.seesHeading("You are in");
        pupils.set(name, new Pupil(person));
      };
      for (const name of ["Ann", "Bob", "Cy", "Dee", "=1+1", "Fay", "Gus", "Absent"])
        await join(name);
      await pupils.get("Absent").leave();
      await teacher.sees("8 players");
      const projector = await teacher.newTab();
      await projector.follow("Projector");
      await teacher.press("Start the tournament");
      await reaches("Round 1 of 3");
      await projector.page.locator(".boards li").nth(3).waitFor();
      await projector.page.locator(".boards .cell .mark").first().waitFor();
      await join("Late");

      // Ann's battery is going, so she carries on with another phone.
      const oldPhone = await pupils.get("Ann").person.newTab(`${server.url}?view=player`);
      await teacher.page
        .getByRole("button", { name: /^Correct/ })
        .nth(3)
        .waitFor();
      await pupils
        .get("Ann")
        .person.link("Back to the tournament")
        .waitFor({ timeout: ROUND_PATIENCE_MS });
      await oldPhone.page.goto(link);
      await oldPhone.follow("Another device");
      await oldPhone.press("Link another device");
      const code = await oldPhone.page.locator(".typed").textContent();
      const newPhone = await scene.open(link, PHONE);
      await newPhone.follow("Link this one");
      await newPhone.type("Code", code);
      await newPhone.press("Link");
      await newPhone.sees("Ann");
      await pupils.get("Ann").leave();
      pupils.set("Ann", new Pupil(newPhone));

      // Bob dawdles, so that his game is on when the server dies.
      await pupils
        .get("Bob")
        .person.link("Back to the tournament")
        .waitFor({ timeout: ROUND_PATIENCE_MS });
      pupils.get("Bob").rest(true);
      await reaches("Round 2 of 3");
      await projector.page.locator(".boards .cell .mark").first().waitFor();
      scene.expectFailedRequests(NETWORK_ERROR);
      await server.kill();
      await teacher.sees("Offline");
      await server.start();
      pupils.get("Bob").rest(false);
      await reaches("Finished ·");
      await projector.page.getByRole("heading", { name: /^Winner/ }).waitFor();

      const { tournament } = await server.call(
        `v1/tournament?tournament_id=${new URL(link).searchParams.get("tournament")}`,
      );
      const entrant = (name) => tournament.standings.find((each) => each.name === name);
      const pairingsOf = (name) =>
        tournament.pairings.filter(({ xId, oId }) => [xId, oId].includes(entrant(name).playerId));
      assert.deepEqual(
        pairingsOf("Late").map((each) => each.round),
        [2, 3],
      );
      assert.equal(pairingsOf("Ann").length, 3);
      assert.deepEqual(
        tournament.pairings.filter((each) => each.forfeit),
        pairingsOf("Absent").filter((each) => each.oId),
      );
      assert.equal(await teacher.page.getByRole("row").count(), 10);

      await teacher.click(teacher.page.getByRole("button", { name: /^Correct/ }).first());
      await teacher.press("A draw");
      await teacher.sees("Set by the organiser");
      assert.match(await download(teacher, "Standings as CSV"), /^\d,"'=1\+1",/m);
      const games = tournament.pairings.filter((each) => each.gameId).length;
      assert.equal((await download(teacher, "Games")).match(/\[Game /g).length, games);
    },
  );
});
