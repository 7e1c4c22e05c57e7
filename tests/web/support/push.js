// A stand-in for a browser maker's push service, on loopback. It takes only what RFC 8292 allows.

import assert from "node:assert/strict";
import { createPublicKey, verify } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { PATIENCE_MS } from "./person.js";

const DAY_SECONDS = 86_400;
const decode = (text) => Buffer.from(text, "base64url");

function checkSignature(authorization, origin) {
  const [, header, claims, signature, key] =
    /^vapid t=([\w-]+)\.([\w-]+)\.([\w-]+), k=([\w-]+)$/.exec(authorization);
  const point = decode(key);
  assert.deepEqual([point.length, point[0]], [65, 4]);
  const [x, y] = [point.subarray(1, 33), point.subarray(33)].map((half) =>
    half.toString("base64url"),
  );
  const publicKey = createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } });
  const signed = Buffer.from(`${header}.${claims}`);
  assert.ok(
    verify("sha256", signed, { key: publicKey, dsaEncoding: "ieee-p1363" }, decode(signature)),
  );
  assert.equal(JSON.parse(decode(header)).alg, "ES256");
  const { aud, exp, sub } = JSON.parse(decode(claims));
  assert.equal(aud, origin);
  assert.ok(exp > Date.now() / 1000 && exp <= Date.now() / 1000 + DAY_SECONDS);
  assert.match(sub, /^(https|mailto):/);
  return key;
}

export class PushService extends EventEmitter {
  /** Each has the endpoint's name, and the key that signed it. */
  messages = [];
  connections = 0;
  /** The statuses with which each endpoint answers in turn, and after those 201. 0 is to hang. */
  answers = {};

  async start() {
    this.listener = createServer((request, response) => this.#take(request, response));
    this.listener.on("connection", () => this.connections++);
    await once(this.listener.listen(0, "127.0.0.1"), "listening");
    this.origin = `http://127.0.0.1:${this.listener.address().port}`;
    return this;
  }

  #take({ method, url, headers }, response) {
    assert.equal(method, "POST");
    assert.equal(headers["content-length"], "0");
    assert.match(headers.ttl, /^\d+$/);
    assert.match(headers.topic, /^[\w-]{1,32}$/);
    const name = url.slice(1);
    this.messages.push({ name, key: checkSignature(headers.authorization, this.origin), response });
    const status = this.answers[name]?.shift() ?? 201;
    if (status) response.writeHead(status, { Location: `${this.origin}/elsewhere` }).end();
    this.emit("message");
  }

  count(name) {
    return this.messages.filter((message) => message.name === name).length;
  }

  async receives(name, count) {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    while (this.count(name) < count) await once(this, "message", { signal });
  }

  stop() {
    this.listener.close();
    this.listener.closeAllConnections();
  }
}
