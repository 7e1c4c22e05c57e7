// Web Push for this browser. The person is asked for leave only when they press for it.

import "../screens/first.js";
import { client } from "../api.js";
import { recall, remember } from "../device.js";

/** False on plain HTTP, and on iOS unless the page was opened from the home screen. */
export const CAN_PUSH = "serviceWorker" in navigator && "PushManager" in window;

/** @param {boolean} push */
function notePush(push) {
  const me = recall("player");
  if (me) remember("player", "", { ...me, push });
}

/** @type {(playerToken: string, applicationServerKey: string) => Promise<void>} */
async function subscribe(playerToken, applicationServerKey) {
  await navigator.serviceWorker.register("sw.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  const options = { userVisibleOnly: true, applicationServerKey };
  // A subscription that was made with another key stands in the way.
  const { endpoint } = await pushManager.subscribe(options).catch(async () => {
    await unsubscribe();
    return pushManager.subscribe(options);
  });
  await client.setPushEndpoint({ playerToken, endpoint });
}

export async function unsubscribe() {
  const worker = CAN_PUSH ? await navigator.serviceWorker.getRegistration() : undefined;
  await (await worker?.pushManager.getSubscription())?.unsubscribe();
}

/**
 * Gives false if the person, or their browser, will not have it.
 * @type {(playerToken: string, key: string) => Promise<boolean>}
 */
export async function turnPushOn(playerToken, key) {
  if ((await Notification.requestPermission()) !== "granted") return false;
  await subscribe(playerToken, key);
  notePush(true);
  return true;
}

/** @param {string} playerToken */
export async function turnPushOff(playerToken) {
  await client.setPushEndpoint({ playerToken });
  notePush(false);
  await unsubscribe();
}

/** A browser can change its endpoint, or take its leave back, while the page is closed. */
export async function renewPush() {
  const playerToken = recall("player")?.token ?? "";
  if (Notification.permission !== "granted") return turnPushOff(playerToken);
  const { pushKey } = await client.getPlayer({ playerToken });
  if (pushKey) await subscribe(playerToken, pushKey);
}
