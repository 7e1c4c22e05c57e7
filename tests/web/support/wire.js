// Sits on a tab's socket, to lose, hold or refuse the next call of some name.

export class Wire {
  #traps = new Map();

  /** It takes effect from the tab's next load. */
  static async tap(context) {
    const wire = new Wire();
    await context.routeWebSocket(/v1\/socket/, (page) => wire.#join(page, page.connectToServer()));
    return wire;
  }

  #join(page, server) {
    const lost = new Map();
    page.onMessage((text) => {
      const frame = JSON.parse(text);
      const trap = this.#traps.get(frame.call);
      this.#traps.delete(frame.call);
      const send = () => server.send(text);
      const refuse = (error) => page.send(JSON.stringify({ id: frame.id, error }));
      const loseReply = () =>
        new Promise((resolve) => {
          lost.set(frame.id, resolve);
          send();
        });
      if (trap) trap({ send, refuse, loseReply });
      else send();
    });
    server.onMessage((text) => {
      const { id, response } = JSON.parse(text);
      if (lost.has(id)) lost.get(id)(response);
      else page.send(text);
    });
  }

  /** Holds back the next such call, and gives what can then be done with it. */
  hold(call) {
    return new Promise((resolve) => this.#traps.set(call, resolve));
  }

  /** Lets the next such call reach the server, and gives the reply, which the tab never gets. */
  async loseReply(call) {
    return (await this.hold(call)).loseReply();
  }
}

/** A google.rpc.Status as the server writes it. */
export const statusOf = (code, reason, ...details) => ({
  code,
  message: "Words for programmers.",
  details: [{ domain: "tictactoe", reason, metadata: {} }, ...details],
});
