// Web Push, from the server to a stand-in, and from there to the service worker.

import assert from "node:assert/strict";
import { Client } from "../../clients/js/index.js";
import { gameBetween, newPlayer } from "./support/games.js";
import { PushService } from "./support/push.js";
import { scenario, suite } from "./support/scene.js";
import { freePort } from "./support/server.js";

const DAILY = { timeControl: { perMove: "86400s" } };

/** Runs a scenario on a server that pushes to a stand-in. */
function pushScenario(name, run) {
  scenario(name, async (scene, server) => {
    const service = await new PushService().start();
    try {
      await scene.restartServer(() =>
        server.flags.push(
          "--public_url=https://games.example",
          `--push_hosts=${service.origin}`,
          "--poll_interval=50ms",
        ),
      );
      const subscribed = async (who) => {
        const player = await newPlayer(server, who);
        await server.call("v1/players:push", {
          playerToken: player.playerToken,
          endpoint: `${service.origin}/${who}`,
        });
        return player;
      };
      // Jobs run in the order of their times, so once this is heard of, all before it have run.
      const sentinel = await subscribed("sentinel");
      const opponent = await newPlayer(server, "Opponent");
      const drain = async () => {
        for (let round = 0; round < 2; round++) {
          const heard = service.count("sentinel");
          await gameBetween(server, sentinel, opponent);
          await service.receives("sentinel", heard + 1);
        }
      };
      await run({ scene, server, service, subscribed, opponent, drain });
    } finally {
      service.stop();
    }
  });
}

/** Runs in the page before it does. With no network, Chromium itself has nowhere to subscribe. */
function subscribeAtStandIn() {
  window.asked = 0;
  const { requestPermission } = Notification;
  Notification.requestPermission = () => ++window.asked && requestPermission.call(Notification);
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    window.pushKey = applicationServerKey;
    return { endpoint: localStorage.endpoint };
  };
}

function definePushTests() {
  pushScenario(
    "there is one message for a turn, and none while the player is present",
    async ({ server, service, subscribed, opponent, drain }) => {
      const ann = await subscribed("ann");
      const tokens = [opponent.playerToken, ann.playerToken];
      const slow = await gameBetween(server, opponent, ann, DAILY);
      await service.receives("ann", 1);
      await server.play(slow, tokens, ["1"]);
      await service.receives("ann", 2);
      await server.call(`v1/games/${slow}/offers`, {
        seatToken: tokens[0],
        kind: "OFFER_KIND_DRAW",
      });
      const quick = await gameBetween(server, opponent, ann, { timeControl: { initial: "600s" } });
      await service.receives("ann", 3);
      await server.play(quick, tokens, ["1"]);
      await drain();
      assert.equal(service.count("ann"), 3);

      const present = new AbortController();
      const stream = await fetch(`${server.url}v1/games/${quick}/events`, {
        headers: { "Tictactoe-Seat-Token": ann.playerToken },
        signal: present.signal,
      });
      await server.play(slow, tokens.toReversed(), ["5", "2"]);
      await drain();
      assert.equal(stream.status, 200);
      assert.equal(service.count("ann"), 3);
      present.abort();
      const client = new Client(server.url, { WebSocket: null });
      for await (const { presence } of client.watchGame({ gameId: quick, presence: true })) {
        if (presence?.o === false) break;
      }
      await server.play(slow, tokens.toReversed(), ["3", "7"]);
      await service.receives("ann", 4);

      const { pushKey } = await server.call("v1/players:get", { playerToken: ann.playerToken });
      assert.deepEqual(new Set(service.messages.map(({ key }) => key)), new Set([pushKey]));
    },
  );

  pushScenario(
    "a service that fails is tried again, one that hangs holds up no move, and one that is gone is forgotten",
    async ({ scene, server, service, subscribed, opponent, drain }) => {
      const probes = `127.0.0.1:${await freePort()}`;
      await scene.restartServer(() => server.flags.push(`--metrics_listen=${probes}`));
      service.answers = { hangs: [0], busy: [503], refuses: [403], gone: [410], moved: [307] };
      const players = {};
      for (const name of Object.keys(service.answers)) players[name] = await subscribed(name);
      const hung = await gameBetween(server, players.hangs, opponent, DAILY);
      await service.receives("hangs", 1);
      const other = await gameBetween(server, opponent, await newPlayer(server, "Other"));
      await server.play(other, [opponent.playerToken], ["5"]);
      assert.equal(service.messages[0].response.socket.destroyed, false);

      for (const name of ["busy", "refuses", "gone", "moved"])
        await gameBetween(server, players[name], opponent);
      await service.receives("busy", 2);
      await service.receives("hangs", 2);
      await drain();
      assert.doesNotMatch(server.log, /\/(hangs|busy|refuses)/);
      const metrics = await (await fetch(`http://${probes}/metrics`)).text();
      assert.match(metrics, /pushes_total\{outcome="failed"\} 4\n/);
      assert.match(metrics, /pushes_total\{outcome="gone"\} 1\n/);
      assert.match(metrics, /pushes_total\{outcome="taken"\} [1-9]/);
      await scene.restartServer(() => {});
      for (const name of ["refuses", "gone"]) await gameBetween(server, players[name], opponent);
      await drain();
      assert.deepEqual(
        ["hangs", "busy", "refuses", "gone", "moved", "elsewhere"].map((name) =>
          service.count(name),
        ),
        [2, 2, 2, 1, 1, 0],
      );
      assert.equal(new Set(service.messages.map(({ key }) => key)).size, 1);
      assert.equal((await server.game(hung)).state, "GAME_STATE_IN_PROGRESS");
    },
  );

  pushScenario(
    "any other endpoint is refused before a connection is made",
    async ({ scene, server, service, subscribed, opponent, drain }) => {
      const other = await new PushService().start();
      try {
        const { playerToken } = await subscribed("ann");
        const { host } = new URL(service.origin);
        const client = new Client(server.url, { WebSocket: null });
        for (const endpoint of [
          `${other.origin}/ann`,
          `http://${host}@${new URL(other.origin).host}/ann`,
          `${other.origin}#@${host}/`,
          `https://${host}/ann`,
          `${service.origin}/ann\r\nHost: other`,
          `${service.origin}/${"a".repeat(2048)}`,
          "no address",
        ]) {
          await assert.rejects(
            client.setPushEndpoint({ playerToken, endpoint }),
            { reason: "INVALID_FIELD" },
            endpoint,
          );
        }
        assert.equal(other.connections + service.connections, 0);

        // An endpoint that is stored is checked again, since the list can change.
        await scene.restartServer(() =>
          server.flags.push(`--push_hosts=${service.origin},${other.origin}`),
        );
        await client.setPushEndpoint({ playerToken, endpoint: `${other.origin}/ann` });
        await scene.restartServer(() => server.flags.pop());
        await gameBetween(server, { playerToken }, opponent);
        await drain();
        assert.equal(other.connections, 0);
      } finally {
        other.stop();
      }
    },
  );

  scenario(
    "by default only the makers' hosts are taken, and only by https",
    async (scene, server) => {
      await scene.restartServer(() => server.flags.push("--public_url=https://games.example"));
      // This player has no game, so nothing is ever sent.
      const { playerToken } = await newPlayer(server, "Ann");
      const client = new Client(server.url, { WebSocket: null });
      const isTaken = (endpoint) =>
        client.setPushEndpoint({ playerToken, endpoint }).then(
          () => true,
          () => false,
        );
      for (const [endpoint, taken] of Object.entries({
        "https://fcm.googleapis.com/fcm/send/a": true,
        "https://updates.push.services.mozilla.com/wpush/v2/a": true,
        "https://WEB.push.apple.com:443/a": true,
        "http://fcm.googleapis.com/a": false,
        "https://fcm.googleapis.com:8443/a": false,
        "https://fcm.googleapis.com.games.example/a": false,
        "https://games.example/.push.apple.com": false,
        "https://notpush.apple.com/a": false,
      })) {
        assert.equal(await isTaken(endpoint), taken, endpoint);
      }
    },
  );

  pushScenario(
    "it is asked for at a press, and the service worker shows the message",
    async ({ scene, server, service, opponent, drain }) => {
      const ann = await newPlayer(server, "Ann");
      const person = await scene.openAs(ann, {
        permissions: ["notifications"],
        prepare: subscribeAtStandIn,
      });
      const { page } = person;
      await page.evaluate(
        (endpoint) => (localStorage.endpoint = endpoint),
        `${service.origin}/ann`,
      );
      const devtools = await page.context().newCDPSession(page);
      const registered = new Promise((resolve) =>
        devtools.on(
          "ServiceWorker.workerRegistrationUpdated",
          ({ registrations: [one] }) => one && resolve(one.registrationId),
        ),
      );
      await devtools.send("ServiceWorker.enable");
      await person.follow("You");
      await person.button("Tell me on this device").waitFor();
      assert.equal(await page.evaluate(() => window.asked), 0);
      await person.press("Tell me on this device");
      await person.button("Stop telling me").waitFor();
      const key = await page.evaluate(() => window.pushKey);

      // The server may take a moment to see that the page has gone.
      const beginGamesUntilTold = async (name) => {
        await page.goto(`${server.url}manifest.json`);
        while (service.count(name) === 0) {
          await gameBetween(server, ann, opponent);
          await drain();
        }
        await drain();
      };
      await beginGamesUntilTold("ann");
      assert.equal(service.messages[0].key, key);
      const { origin } = new URL(server.url);
      await devtools.send("ServiceWorker.deliverPushMessage", {
        origin,
        registrationId: await registered,
        data: "",
      });
      await person.until(async () => {
        const shown = await (await navigator.serviceWorker.ready).getNotifications();
        return shown.length === 1 && shown[0].body === "A game is waiting for you.";
      });

      await page.goto(`${server.url}?view=player`);
      await person.press("Stop telling me");
      await person.button("Tell me on this device").waitFor();
      const told = service.count("ann");
      const endpoint = `${service.origin}/phone`;
      await server.call("v1/players:push", { playerToken: ann.playerToken, endpoint });
      await beginGamesUntilTold("phone");
      assert.equal(service.count("ann"), told);
    },
  );
}

suite("push", definePushTests, { whole: true });
