import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { alternate } from "./support/person.js";
import { NETWORK_ERROR, PLAIN_HOST, scenario, suite } from "./support/scene.js";

const PREFIX = "/play";

/** Serves only what is under PREFIX, from `server`. */
async function startProxy(server) {
  const proxy = createServer((incoming, outgoing) => {
    if (!incoming.url.startsWith(`${PREFIX}/`)) {
      outgoing.writeHead(404).end();
      return;
    }
    const { method, headers } = incoming;
    const url = server.url + incoming.url.slice(PREFIX.length + 1);
    const onward = request(url, { method, headers }, (reply) => {
      outgoing.writeHead(reply.statusCode, reply.headers).flushHeaders();
      reply.pipe(outgoing);
    });
    onward.on("error", () => outgoing.destroy());
    incoming.pipe(onward);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return proxy;
}

suite("links", () => {
  scenario("an invitation takes no seat until accepted, and works once", async (scene, server) => {
    const ann = await scene.open();
    await ann.start("Friend by link");
    await ann.press("Copy link");
    await ann.sees("Copied");
    const link = await ann.clipboard();
    assert.match(link, /\/\?game=[\w-]+#invitation=.+$/);
    await ann.page.goto(link);
    await ann.sees("This is your own invitation.");

    const bob = await scene.open(link);
    await bob.seesHeading("Player X invites you");
    await bob.page.reload();
    await bob.press("Just watch");
    assert.equal((await server.game(ann.gameId)).o.open, true);
    await bob.page.goto(link);
    await bob.join("Bob");
    assert.equal(new URL(bob.page.url()).hash, "");
    await ann.seesHeading("Your turn");

    const cat = await scene.open(link);
    await cat.sees("This invitation has already been used.");
    assert.equal(new URL(cat.page.url()).hash, "");
    await bob.press("Abort");
    await cat.seesHeading("Game called off");
  });

  scenario("a wrong or expired link says so", async (scene, server) => {
    scene.expectFailedRequests(/status of (400|403|404)/);
    const { game } = await server.call("v1/games", { o: { open: true } });
    const bob = await scene.open(`?game=${game.id}#invitation=not-the-one-that-was-sent`);
    await bob.press("Join the game");
    await bob.sees("This invitation is wrong.");

    const late = await server.call("v1/games", { o: { open: true }, joinTimeout: "0.1s" });
    await bob.page.goto(`${server.url}?game=${late.game.id}#invitation=${late.oInvitation}`);
    await bob.sees("This invitation has expired");

    await bob.page.goto(`${server.url}?game=00000000-0000-4000-8000-000000000000`);
    await bob.sees("its game has expired or been deleted");
    await bob.page.goto(`${server.url}?game=${game.id.slice(0, 20)}`);
    await bob.sees("not a game's id");
  });

  scenario("names stay text, and the policy forbids inline script", async (scene, server) => {
    const name = "<img src=x onerror=alert(1)><b>&amp;";
    const created = await server.call("v1/games", { x: { name }, o: { open: true } });
    const bob = await scene.open(`?game=${created.game.id}#invitation=${created.oInvitation}`);
    await bob.seesHeading(`${name} invites you`);
    await bob.join("</p><script>1</script>");
    await bob.seesTitle(`${name} to move`);
    await bob.link("My games").click();
    await bob.sees(`${name} v </p><script>1</script>`);
    assert.equal(await bob.page.locator("main :is(img, script)").count(), 0);
    const policy = (await fetch(server.url)).headers.get("Content-Security-Policy");
    assert.match(policy, /default-src 'none'; script-src 'self'; style-src 'self';/);
  });

  scenario("a server that needs a key asks for one, once", async (scene) => {
    const key = "a-key-for-this-test-only";
    await scene.restartServer((server) => server.addFileFlag("api_key_file", `${key}\n`));
    scene.expectFailedRequests(/status of 401/);
    const ann = await scene.open();
    await ann.seesHeading("This server needs a key");
    const answers = [
      ["ключ", "A key has only plain letters"],
      ["some-other-key-entirely", "The server does not accept that key."],
      [key, "Nine boards."],
    ];
    for (const [typed, answer] of answers) {
      await ann.type("Key", typed);
      await ann.press("Continue");
      await ann.sees(answer);
    }
    await ann.press("Play");
    await ann.play("55");
    await ann.page.reload();
    await ann.sees("2. 5");
  });

  scenario("the page works under a proxy's path, on plain HTTP", async (scene, server) => {
    const proxy = await startProxy(server);
    try {
      const publicUrl = `http://${PLAIN_HOST}:${proxy.address().port}${PREFIX}/`;
      await scene.restartServer(() => server.flags.push(`--public_url=${publicUrl}`));
      const [ann, bob] = await scene.friends();
      assert.ok(bob.page.url().startsWith(publicUrl));
      assert.equal(await bob.page.evaluate(() => isSecureContext), false);
      await alternate(ann, bob, "55 51");
      await bob.press("Spectator link");
      await bob.sees("Copied");
      assert.equal(await ann.clipboard(), `${publicUrl}?game=${ann.gameId}`);
    } finally {
      scene.expectFailedRequests(NETWORK_ERROR);
      proxy.close();
      proxy.closeAllConnections();
    }
  });

  scenario("my games lists this device's games, and forgets on request", async (scene, server) => {
    const created = await server.call("v1/games", { x: { name: "Ann" }, o: { open: true } });
    const path = `v1/games/${created.game.id}`;
    const bob = await scene.open(`?game=${created.game.id}#invitation=${created.oInvitation}`);
    await bob.join("Bob");
    await bob.link("Rules").click();
    await server.call(`${path}/moves`, { seatToken: created.xToken, move: { cell: 5 } });
    await bob.link("My games").click();
    await bob.page.getByRole("link", { name: "Ann v Bob Your turn" }).click();
    await bob.play("1");

    scene.expectFailedRequests(/status of 404/);
    await server.call(`${path}/delete`, { ownerToken: created.ownerToken });
    await bob.seesHeading("This game cannot be shown");
    await bob.page.goBack();
    await bob.sees("No longer on the server");
    await bob.press("Forget Ann v Bob");
    await bob.page.reload();
    await bob.seesHeading("No games yet");
  });
});
