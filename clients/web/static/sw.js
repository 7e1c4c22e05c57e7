// Shows a Web Push message, which has no payload, and opens the list of games from it.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

worker.addEventListener("push", (event) => {
  const options = {
    body: "A game is waiting for you.",
    icon: "icon.png",
    tag: "turn",
    renotify: true,
  };
  event.waitUntil(worker.registration.showNotification("Tic-tac-toe", options));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(worker.clients.openWindow("./?view=games"));
});
