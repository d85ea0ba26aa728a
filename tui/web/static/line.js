// The line to the host. It mends itself after a sleep, a lost network or a restart of the host.

const RENEWED = 4001;
const TOO_MUCH = 4002;
const PATIENCE = 8000;
const NO_SUCH_LINK = "This link no longer leads to a seat. Ask your host for a new one.";

export class Line {
  #socket = null;
  #waiting = new Map();
  #count = 0;
  #retry = 0;

  constructor(onFrame, onTrouble) {
    this.onFrame = onFrame;
    this.onTrouble = onTrouble;
    this.#connect();
  }

  // Resolves with the reply, and rejects with the host's reason.
  ask(command) {
    return new Promise((resolve, reject) => {
      if (this.#socket?.readyState !== WebSocket.OPEN) return reject(new Error("You are not connected just now."));
      const id = ++this.#count;
      // After a sleep, a connection can be dead without knowing it.
      const timer = setTimeout(() => this.#lost(), PATIENCE);
      this.#waiting.set(id, { resolve, reject, timer });
      this.#socket.send(JSON.stringify({ id, command }));
    });
  }

  #connect() {
    const ticket = document.querySelector("meta[name=ticket]").content;
    const scheme = location.protocol === "https:" ? "wss" : "ws";
    this.#socket = new WebSocket(`${scheme}://${location.host}${location.pathname}/socket?ticket=${ticket}`);
    this.#socket.onmessage = (event) => this.#take(JSON.parse(event.data));
    this.#socket.onclose = (event) => this.#lost(event.code);
  }

  #take(message) {
    if (message.type === "Frame") return this.onFrame(message);
    const id = message.id || this.#count;
    const asked = this.#waiting.get(id);
    if (!asked) return;
    this.#waiting.delete(id);
    clearTimeout(asked.timer);
    if (message.refusal) asked.reject(new Error(message.refusal));
    else asked.resolve(message);
  }

  #lost(code) {
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    for (const { reject, timer } of this.#waiting.values()) {
      clearTimeout(timer);
      reject(new Error("The connection was lost. Look whether your move was made before you try again."));
    }
    this.#waiting.clear();
    if (code === RENEWED) return this.onTrouble(NO_SUCH_LINK);
    if (code === TOO_MUCH) return this.onTrouble("This link is open on too many devices. Reload to use it here.");
    this.onTrouble("The host cannot be reached. This page keeps trying, and nothing is lost.");
    clearTimeout(this.#retry);
    this.#retry = setTimeout(async () => {
      const page = await fetch(location.pathname, { method: "HEAD" }).catch(() => null);
      if (page?.status === 404) this.onTrouble(NO_SUCH_LINK);
      // A tunnel may say 404 too while the host is away, so it is worth trying on.
      if (page?.ok) this.#connect();
      else this.#retry = setTimeout(() => this.#lost(), page?.status === 404 ? 10000 : 500);
    }, 500);
  }
}
