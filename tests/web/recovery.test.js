import assert from "node:assert/strict";
import { alternate } from "./support/person.js";
import { NETWORK_ERROR, scenario, suite } from "./support/scene.js";
import { statusOf } from "./support/wire.js";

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

/** Stops the monotonic clock, which the test then sets as `window.now`. */
function stopTime() {
  window.now = 0;
  performance.now = () => window.now;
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
    await ann.click(ann.cell("15"));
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
    const ann = await scene.open("", { wired: true });
    await ann.choose("Friend by link");
    const [{ game }] = await Promise.all([ann.wire.loseReply("CreateGame"), ann.press("Play")]);
    await ann.page.reload();
    const bob = await scene.open(await ann.invitationLink(), { wired: true });
    assert.equal(bob.gameId, game.id);

    await Promise.all([bob.wire.loseReply("JoinGame"), bob.press("Join the game")]);
    await bob.page.reload();

    const tap = (move) => ann.click(ann.cell(move, "[aria-disabled=false]"));
    await Promise.all([ann.wire.loseReply("MakeMove"), tap("55")]);
    await bob.play("51");
    await ann.page.reload();
    await ann.seesCell("51", "O");

    // This move never reaches the server before the reload.
    await Promise.all([ann.wire.hold("MakeMove"), tap("15")]);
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

  scenario("a hidden tab still shows whose turn it is", async (scene) => {
    const first = await scene.open();
    await first.start("Same screen", "Classic");
    await first.setHidden(true);
    await (await first.newTab()).play("5");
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
    await bob.click(bob.cell("51"));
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
    const cat = await scene.open(`?game=${game.id}`, { prepare: stopTime });
    await cat.seesHeading("Player O to move");
    const atStart = await cat.clockSeconds("O");
    for (const [left, text] of [
      [65, /^1:05$/],
      [10, /^0:10$/],
      [9, /^0:09\.\d$/],
      [0, /^0:00\.\d$/],
    ]) {
      await cat.page.evaluate((now) => (window.now = now), (atStart - left) * 1000);
      await cat.page.getByRole("timer").getByText(text).waitFor();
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
    const both = await scene.open("", { wired: true });
    await both.start("Same screen");
    const limited = statusOf(8, "LIMIT_REACHED", { retryDelay: "1s" });
    const refused = both.wire.hold("MakeMove").then((call) => call.refuse(limited));
    await Promise.all([refused, both.play("55")]);
  });

  scenario("with storage blocked, the page says so and still plays", async (scene) => {
    const ann = await scene.open("", { prepare: blockStorage });
    await ann.press("Play");
    await ann.sees("This browser will not store your games.");
    await ann.play("55");
  });
});
