// A stand-in for the proxies that people put in front of a server, with their faults.

import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";

export class StandInProxy {
  /** The path under which it serves. */
  prefix = "";
  passesUpgrades = true;
  /** Whether it holds each response back until that has ended. */
  buffers = false;
  /** If it is set, the status with which it answers everything. */
  status = 0;
  /** Changes the text of the page itself. */
  rewritePage = null;
  #tunnels = new Set();

  constructor(server, options) {
    Object.assign(this, options);
    this.server = server;
    this.listener = createServer((incoming, outgoing) => this.#pass(incoming, outgoing));
    this.listener.on("upgrade", (incoming, socket) => this.#tunnel(incoming, socket));
  }

  #pathOf({ url }) {
    return url.startsWith(`${this.prefix}/`) ? url.slice(this.prefix.length) : null;
  }

  #pass(incoming, outgoing) {
    const path = this.#pathOf(incoming);
    if (this.status || !path) {
      outgoing.writeHead(this.status || 404).end("<h1>Nothing here</h1>");
      return;
    }
    const rewrites = this.rewritePage && /^\/(\?|$)/.test(path);
    const { method, headers } = incoming;
    if (rewrites) delete headers["if-none-match"];
    const options = { method, headers, path, agent: false };
    const onward = request(this.server.url, options, async (reply) => {
      reply.on("error", () => outgoing.destroy());
      if (!this.buffers && !rewrites) {
        outgoing.writeHead(reply.statusCode, reply.headers).flushHeaders();
        reply.pipe(outgoing);
        return;
      }
      const body = Buffer.concat(await reply.toArray().catch(() => []));
      delete reply.headers["content-length"];
      outgoing.writeHead(reply.statusCode, reply.headers);
      outgoing.end(rewrites ? this.rewritePage(body.toString()) : body);
    });
    onward.on("error", () => outgoing.destroy());
    outgoing.on("close", () => onward.destroy());
    incoming.pipe(onward);
  }

  #tunnel(incoming, socket) {
    socket.on("error", () => {});
    if (this.status || !this.passesUpgrades) {
      socket.end(`HTTP/1.1 ${this.status || 400} No\r\nContent-Length: 0\r\n\r\n`);
      return;
    }
    const onward = connect(this.server.port, "127.0.0.1").on("error", () => socket.destroy());
    const headers = Object.entries(incoming.headers).map(
      ([name, value]) => `${name}: ${value}\r\n`,
    );
    onward.write(`GET ${this.#pathOf(incoming)} HTTP/1.1\r\n${headers.join("")}\r\n`);
    socket.pipe(onward).pipe(socket);
    socket.on("close", () => onward.destroy());
    this.#tunnels.add(socket);
  }

  cutConnections() {
    this.listener.closeAllConnections();
    for (const socket of this.#tunnels) socket.destroy();
  }
}

/** Runs `use` with a proxy in front of `server`. */
export async function withProxy(server, options, use) {
  const proxy = new StandInProxy(server, options);
  await once(proxy.listener.listen(0, "127.0.0.1"), "listening");
  proxy.port = proxy.listener.address().port;
  proxy.url = `http://127.0.0.1:${proxy.port}${proxy.prefix}/`;
  try {
    return await use(proxy);
  } finally {
    proxy.listener.close();
    proxy.cutConnections();
  }
}
