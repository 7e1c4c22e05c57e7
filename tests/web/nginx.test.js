// The page behind a real nginx, set up as people first do.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { NETWORK_ERROR, PLAIN_HOST, scenario, suite } from "./support/scene.js";
import { freePort } from "./support/server.js";

/** Runs `use` with the port of an nginx that passes everything to `server`. */
async function withNginx(server, directives, use) {
  const port = await freePort();
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  const configuration = `
    daemon off; master_process off; pid nginx.pid; error_log stderr;
    events {}
    http {
      access_log off;
      ${folders.map((name) => `${name}_temp_path .;`).join(" ")}
      server {
        listen 127.0.0.1:${port};
        location / { proxy_pass http://127.0.0.1:${server.port}; ${directives} }
      }
    }`;
  writeFileSync(join(server.folder, "nginx.conf"), configuration);
  const flags = ["-e", "stderr", "-p", server.folder, "-c", "nginx.conf"];
  const nginx = spawn("/usr/sbin/nginx", flags, { stdio: "ignore" });
  try {
    await once(nginx, "spawn");
    while (!(await fetch(`http://127.0.0.1:${port}/`).catch(() => null))) {
      assert.equal(nginx.exitCode, null, "nginx did not start");
      await setImmediate();
    }
    await use(port);
  } finally {
    nginx.kill("SIGKILL");
  }
}

const WITH_SOCKET = `proxy_http_version 1.1; proxy_set_header Host $http_host;
  proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection $http_connection;`;

suite("nginx", () => {
  for (const [name, directives, host] of [
    ["a bare proxy_pass", "", PLAIN_HOST],
    ["the Host header without its port", "proxy_set_header Host $host;", "127.0.0.1"],
    ["the socket passed on", WITH_SOCKET, "127.0.0.1"],
  ]) {
    scenario(`with ${name}, the page plays and other sites are refused`, (scene, server) =>
      withNginx(server, directives, async (port) => {
        const socketPassed = directives.includes("Upgrade");
        if (!socketPassed) scene.expectFailedRequests(NETWORK_ERROR);
        const ann = await scene.open(`http://${host}:${port}/`);
        await ann.start("Classic");
        await ann.play("5");
        await ann.page.locator('button[aria-label*="cell: O"]').waitFor();

        const create = (origin) =>
          fetch(`http://127.0.0.1:${port}/v1/games`, { method: "POST", headers: { origin } });
        assert.equal((await create("http://other.example")).status, 403);
        assert.equal((await create(`http://127.0.0.1:${port + 1}`)).status, 403);
      }),
    );
  }
});
