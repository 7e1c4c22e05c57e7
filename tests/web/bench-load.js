// How soon Play appears on a slow line: `node tests/web/bench-load.js`. It exits 1 past its limits.

import { launchChromium } from "./support/scene.js";
import { withServer } from "./support/server.js";

const LINE = {
  offline: false,
  latency: 150,
  downloadThroughput: 200_000,
  uploadThroughput: 94_000,
};
const LIMITS_MS = { first: 1000, second: 400 };
const ROUNDS = 7;

function notePlay() {
  window.played = new Promise((resolve) => {
    const look = () => {
      if (document.querySelector("button.large")) resolve(performance.now());
      else requestAnimationFrame(look);
    };
    look();
  });
}

const browser = await launchChromium();
await withServer(async (server) => {
  const times = { first: [], second: [] };
  for (let round = 0; round < ROUNDS; round++) {
    const context = await browser.newContext();
    await context.addInitScript(notePlay);
    const page = await context.newPage();
    const session = await context.newCDPSession(page);
    await session.send("Network.enable");
    await session.send("Network.emulateNetworkConditions", LINE);
    for (const visit of Object.values(times)) {
      await page.goto(server.url);
      visit.push(await page.evaluate(() => window.played));
      await page.waitForLoadState("networkidle");
      await page.goto("about:blank");
    }
    await context.close();
  }
  for (const [visit, all] of Object.entries(times)) {
    const median = all.sort((a, b) => a - b)[ROUNDS >> 1];
    console.log(`page.play_ms.${visit}_visit ${Math.round(median)}`);
    if (median > LIMITS_MS[visit]) process.exitCode = 1;
  }
});
await browser.close();
