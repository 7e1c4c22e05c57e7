// The page behind proxies that misbehave, in many windows, and across an upgrade.

import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { annAndBob } from "./support/games.js";
import { withProxy } from "./support/proxy.js";
import { NETWORK_ERROR, scenario, suite } from "./support/scene.js";

/** Opens that many games, each in a tab of one browser, and has both sides move in each. */
async function playInTabs(scene, server, base, count) {
  const first = await scene.open(base);
  const tables = [];
  while (tables.length < count) {
    const { ann, bob } = await annAndBob(server);
    tables.push({ bob, tab: await first.newTab(base + ann.link) });
  }
  for (const { tab } of tables) await tab.seesHeading("Your turn");
  for (const { tab, bob } of tables) {
    await tab.play("5");
    await bob.play("1");
  }
  for (const { tab } of tables) await tab.seesCell("1", "O, last move");
}

suite("proxies", () => {
  scenario("twenty visible games play in one browser", (scene, server) =>
    playInTabs(scene, server, server.url, 20),
  );

  scenario("eight play behind a proxy that passes no upgrade and buffers", (scene, server) =>
    withProxy(server, { passesUpgrades: false, buffers: true }, (proxy) => {
      scene.expectFailedRequests(NETWORK_ERROR);
      return playInTabs(scene, server, proxy.url, 8);
    }),
  );

  for (const [status, seconds] of [
    [404, 5],
    [429, 2],
    [530, 2],
  ]) {
    scenario(`a proxy's ${status} for ${seconds} s loses neither game nor move`, (scene, server) =>
      withProxy(server, {}, async (proxy) => {
        scene.expectFailedRequests(new RegExp(`${status}|${NETWORK_ERROR.source}`));
        const { game, ann, bob } = await annAndBob(server);
        const tab = await scene.open(proxy.url + ann.link);
        await tab.seesHeading("Your turn");
        proxy.status = status;
        proxy.cutConnections();
        await tab.click(tab.cell("5"));
        await tab.seesCell("5", "X, being sent");
        await tab.sees("Offline");
        await setTimeout(seconds * 1000);
        proxy.status = 0;
        await tab.seesCell("5", "X, last move");
        await bob.play("1");
        await tab.seesCell("1", "O");
        assert.equal((await server.game(game.id)).record, "5 1");
      }),
    );
  }

  scenario("after an upgrade an open tab takes the new page, and loses no move", (scene, server) =>
    withProxy(server, {}, async (proxy) => {
      scene.expectFailedRequests(NETWORK_ERROR);
      const { game, ann } = await annAndBob(server);
      const tab = await scene.open(proxy.url + ann.link);
      await tab.seesHeading("Your turn");
      await server.kill();
      await tab.click(tab.cell("5"));
      proxy.rewritePage = (html) =>
        html.replace("</head>", '<meta name="assets/main-NEW.js"></head>');
      const reloaded = tab.page.waitForEvent("load");
      await server.start();
      await reloaded;
      assert.equal(await tab.page.locator("meta[name*=NEW]").count(), 1);
      await tab.seesCell("5", "X, last move");
      assert.equal((await server.game(game.id)).version, 2);
    }),
  );
});
