import assert from "node:assert/strict";
import { alternate } from "./support/person.js";
import { NETWORK_ERROR, scenario, suite } from "./support/scene.js";

/** Lets the next request to `glob` reach the server, and never answers it. Gives the lost reply. */
async function loseNextReply(person, glob) {
  let deliver;
  const reply = new Promise((resolve) => {
    deliver = resolve;
  });
  const lose = async (route) => deliver(await (await route.fetch()).json());
  await person.page.route(glob, lose, { times: 1 });
  return () => reply;
}

function setClockAnHourFast() {
  const RealDate = Date;
  const now = () => RealDate.now() + 3_600_000;
  window.Date = class extends RealDate {
    static now = now;
    constructor(...parts) {
      super(...(parts.length > 0 ? parts : [now()]));
    }
  };
}

/** Stops the monotonic clock where the page takes the server's time to be `time`. */
async function stopTimeAt(time) {
  const { serverNow } = await import("./time.js");
  const stopAt = (reading) => Object.assign(performance, { now: () => reading });
  stopAt(0);
  stopAt(time - serverNow());
}

function blockStorage() {
  for (const name of ["localStorage", "sessionStorage"]) {
    Object.defineProperty(window, name, {
      get() {
        throw new DOMException("Blocked", "SecurityError");
      },
    });
  }
}

suite("recovery", () => {
  scenario("a server killed in mid-game loses nothing, and play goes on", async (scene, server) => {
    const [ann, bob] = await scene.friends(["10+5"]);
    await alternate(ann, bob, "55 51");
    await ann.seesHeading("Your turn");
    scene.expectFailedRequests(NETWORK_ERROR);
    await server.kill();
    await bob.sees("Offline");
    await ann.cell("15").click();
    await ann.seesTitle("Offline");
    await server.start();
    await bob.seesCell("15", "X, last move");
    await bob.seesNo("Offline");
    await alternate(bob, ann, "59 95");
    assert.equal((await server.game(ann.gameId)).record, "55 51 15 59 95");
  });

  scenario("a spectator keeps watching through an orderly restart", async (scene, server) => {
    const { game, xToken, oToken } = await server.playedGame({}, "5");
    const cat = await scene.open(`?game=${game.id}`);
    await cat.seesCell("5", "X");
    await server.play(game.id, [oToken], ["1"]);
    await cat.seesCell("1", "O");
    scene.expectFailedRequests(NETWORK_ERROR);
    scene.expectFailedRequests(/status of 503/);
    await server.kill("SIGTERM");
    await cat.sees("Offline");
    await server.start();
    await server.play(game.id, [xToken], ["9"]);
    await cat.seesCell("9", "X, last move");
    await cat.seesNo("Offline");
  });

  scenario("a reload before the reply repeats no game, seat or move", async (scene, server) => {
    const ann = await scene.open();
    await ann.choose("Friend by link");
    const created = await loseNextReply(ann, "**/v1/games");
    await ann.press("Play");
    const { game } = await created();
    await ann.page.reload();
    const bob = await scene.open(await ann.invitationLink());
    assert.equal(bob.gameId, game.id);

    const joined = await loseNextReply(bob, "**/join");
    await bob.press("Join the game");
    await joined();
    await bob.page.reload();

    const moved = await loseNextReply(ann, "**/moves");
    await ann.cell("55", "[aria-disabled=false]").click();
    await moved();
    await bob.play("51");
    await ann.page.reload();
    await ann.seesCell("51", "O");

    // This move never reaches the server before the reload.
    await ann.page.route("**/moves", () => {}, { times: 1 });
    await Promise.all([ann.page.waitForRequest("**/moves"), ann.cell("15").click()]);
    await ann.page.reload();
    await bob.seesCell("15", "X");
    const { record, version } = await server.game(game.id);
    assert.deepEqual({ record, version }, { record: "55 51 15", version: 5 });
  });

  scenario("the back button and a second tab keep the seat", async (scene, server) => {
    const both = await scene.open();
    await both.start("Same screen");
    await both.play("55");
    await both.page.goBack();
    await both.button("Play").waitFor();
    await both.page.goForward();
    const second = await both.newTab();
    await second.play("51");
    await both.play("15");
    await second.seesCell("15", "X, last move");
    assert.equal((await server.game(both.gameId)).record, "55 51 15");
  });

  scenario("hidden tabs give up their streams, and still show whose turn it is", async (scene) => {
    const first = await scene.open();
    await first.start("Same screen", "Classic");
    // With six streams held, the browser would have no connection left for a seventh tab.
    let latest = first;
    for (let count = 1; count < 7; count++) {
      await latest.setHidden(true);
      latest = await latest.newTab();
      await latest.seesHeading("Player X to move");
    }
    await latest.play("5");
    await first.seesTitle("Player O to move");
  });

  scenario("a phone that slept catches up, and sends the move made offline", async (scene) => {
    const [ann, bob] = await scene.friends();
    scene.expectFailedRequests(NETWORK_ERROR);
    await bob.setHidden(true);
    await bob.page.context().setOffline(true);
    await bob.seesTitle("Offline");
    await ann.play("55");
    await bob.page.context().setOffline(false);
    await bob.setHidden(false);
    await bob.seesTitle("Your turn");

    await bob.page.context().setOffline(true);
    await bob.sees("Offline");
    await bob.cell("51").click();
    await bob.page.context().setOffline(false);
    await ann.seesCell("51", "O, last move");
    await bob.seesNo("Offline");
  });

  scenario("clocks go by the server when the device is an hour wrong", async (scene, server) => {
    const [ann, bob] = await scene.friends(["3+2"], { prepare: setClockAnHourFast });
    assert.ok((await bob.page.evaluate(() => Date.now())) - Date.now() > 3_500_000);
    await bob.sees(/First move within [12]:/);
    await alternate(ann, bob, "55 51 15");
    await bob.seesHeading("Your turn");
    const { turnDeadline, o } = await server.game(bob.gameId);
    const shown = await bob.clockSeconds("O");
    const least = Math.floor((Date.parse(turnDeadline) - Date.now()) / 1000);
    const most = Number.parseFloat(o.timeLeft);
    assert.ok(least <= shown && shown <= most, `${shown} s is not from ${least} to ${most}`);
  });

  scenario("a clock shows tenths in its last ten seconds", async (scene, server) => {
    const { game } = await server.playedGame({ timeControl: { initial: "600s" } }, "5");
    const cat = await scene.open(`?game=${game.id}`);
    await cat.seesHeading("Player O to move");
    const deadline = Date.parse((await server.game(game.id)).turnDeadline);
    const readings = { "1:05": 65_500, "0:10": 10_050, "0:09.9": 9950, "0:00.3": 350 };
    for (const [text, left] of Object.entries(readings)) {
      await cat.page.evaluate(stopTimeAt, deadline - left);
      await cat.page.getByRole("timer").getByText(text, { exact: true }).waitFor();
    }
  });

  scenario("a game that ends on time says so, and its clocks stop", async (scene, server) => {
    const request = { o: { open: true }, timeControl: { initial: "0.5s" } };
    const { game, oInvitation } = await server.call("v1/games", request);
    const bob = await scene.open(`?game=${game.id}#invitation=${oInvitation}`);
    await bob.join("Bob");
    await bob.sees("Player X ran out of time.");
    assert.deepEqual([await bob.clockSeconds("X"), await bob.clockSeconds("O")], [0, 0.5]);
  });

  scenario("a move that meets a rate limit is sent again", async (scene) => {
    scene.expectFailedRequests(/status of 429/);
    const both = await scene.open();
    await both.start("Same screen");
    const refusal = { status: 429, headers: { "Retry-After": "1" }, json: { code: 8 } };
    await both.page.route("**/moves", (route) => route.fulfill(refusal), { times: 1 });
    await both.play("55");
  });

  scenario("with storage blocked, the page says so and still plays", async (scene) => {
    const ann = await scene.open("", { prepare: blockStorage });
    await ann.press("Play");
    await ann.sees("This browser will not store your games.");
    await ann.play("55");
  });
});
