import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { alternate } from "./support/person.js";
import { withProxy } from "./support/proxy.js";
import { NETWORK_ERROR, PLAIN_HOST, scenario, suite } from "./support/scene.js";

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
    await bob.seesHeading("You are invited to play");
    await bob.page.reload();
    await bob.press("Just watch");
    assert.equal((await server.game(ann.gameId)).o.open, true);
    await bob.press("Play after all");
    await bob.join("Bob");
    assert.equal(new URL(bob.page.url()).hash, "");
    await ann.seesHeading("Your turn");

    const cat = await scene.open(link);
    await cat.sees("This invitation has already been used.");
    assert.equal(new URL(cat.page.url()).hash, "");
    await bob.press("Abort");
    await bob.press("Yes, call it off");
    await cat.seesHeading("Game called off");
  });

  scenario("a wrong or expired link says so", async (scene, server) => {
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
    await bob.seesHeading(`${name.slice(0, 15)}… invites you`);
    await bob.join("</p><script>1</script>");
    await bob.seesTitle(`${name} to move`);
    await bob.follow("My games");
    await bob.sees(`${name} v </p><script>1</script>`);
    assert.equal(await bob.page.locator("main :is(img, script)").count(), 0);
    const policy = (await fetch(server.url)).headers.get("Content-Security-Policy");
    assert.match(policy, /default-src 'none'; script-src 'self'; style-src 'self';/);
  });

  scenario("a server that needs a key asks for one, once", async (scene) => {
    const key = "a-key-for-this-test-only";
    await scene.restartServer((server) => server.addFileFlag("api_key_file", `${key}\n`));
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

  scenario("the page works under a proxy's path, on plain HTTP", (scene, server) =>
    withProxy(server, { prefix: "/play" }, async (proxy) => {
      const publicUrl = `http://${PLAIN_HOST}:${proxy.port}/play/`;
      await scene.restartServer(() => server.flags.push(`--public_url=${publicUrl}`));
      const [ann, bob] = await scene.friends();
      assert.ok(bob.page.url().startsWith(publicUrl));
      assert.equal(await bob.page.evaluate(() => isSecureContext), false);
      await alternate(ann, bob, "55 51");
      await bob.press("Spectator link");
      await bob.sees("Copied");
      assert.equal(await ann.clipboard(), `${publicUrl}?game=${ann.gameId}`);
      scene.expectFailedRequests(NETWORK_ERROR);
    }),
  );

  scenario(
    "the QR codes of a seat link and of a link code each seat another device",
    async (scene, server) => {
      const scan = async ({ page }) => {
        const path = join(server.folder, "code.png");
        await page.getByRole("img", { name: "QR code" }).screenshot({ path });
        const link = execFileSync("zbarimg", ["--quiet", "--raw", "--nodbus", path], {
          encoding: "utf8",
        });
        return scene.open(link.trim());
      };
      const ann = await scene.open("", { colorScheme: "dark" });
      await ann.start("Same screen");
      await ann.press("Seat link for X");
      const phone = await scan(ann);
      await phone.play("55");
      assert.equal(new URL(phone.page.url()).hash, "");
      await ann.seesCell("55", "X");

      const bob = await scene.open();
      await bob.press("Play");
      await bob.follow("Another device");
      await bob.press("Link another device");
      const tablet = await scan(bob);
      await tablet.press("Yes, link it");
      await tablet.seesHeading("Your turn");
    },
  );

  scenario("the page can be installed", async (scene, server) => {
    const { page } = await scene.open();
    const session = await page.context().newCDPSession(page);
    const { errors, data } = await session.send("Page.getAppManifest");
    const { display, icons } = JSON.parse(data);
    assert.deepEqual([errors, display], [[], "standalone"]);
    for (const { src, type } of icons) {
      assert.equal((await fetch(server.url + src)).headers.get("Content-Type"), type);
    }
  });

  scenario("my games lists this device's games, and forgets on request", async (scene, server) => {
    const created = await server.call("v1/games", { x: { name: "Ann" }, o: { name: "Bob" } });
    const path = `v1/games/${created.game.id}`;
    const bob = await scene.open(`?game=${created.game.id}#seat=${created.oToken}`);
    await bob.page.locator(".near", { hasText: "You" }).waitFor();
    await bob.follow("Rules");
    await server.call(`${path}/moves`, { seatToken: created.xToken, move: { cell: 5 } });
    await bob.follow("My games");
    await bob.click(bob.page.getByRole("link", { name: "Ann v Bob Your turn" }));
    await bob.play("1");

    await server.call(`${path}/delete`, { ownerToken: created.ownerToken });
    await bob.seesHeading("This game cannot be shown");
    await bob.page.goBack();
    await bob.sees("No longer on the server");
    await bob.press("Forget Ann v Bob");
    await bob.press("Yes, forget it");
    await bob.page.reload();
    await bob.seesHeading("No games yet");
  });
});
