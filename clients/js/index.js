// index.d.ts describes what is exported here.

export { Client } from "./client.js";
export { Refusal } from "./refusal.js";
export { newSecret } from "./repeatable.js";
