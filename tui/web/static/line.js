// The line to the host. It mends itself after a sleep, a lost network or a restart of the host.

const RENEWED = 4001;
const TOO_MUCH = 4002;
const PING = '{"type":"Ping"}';
const OWN_HEADER = "Takeback-Host";

const PATIENCE = 8000; // For any answer from the host.
const QUIET = 7000; // After so long without a message, the line is tested.
const FIRST_PAUSE = 500; // Between tries. Each pause is twice as long as the last.
const LONGEST_PAUSE = 15000;

const AWAY = "The host cannot be reached. This page keeps trying, and nothing is lost.";
const NO_SUCH_LINK = "This link no longer leads to a seat. Ask your host for a new one.";
const NO_WEBSOCKETS = "The host answers, but a proxy or tunnel on the way does not forward WebSockets, which the table needs. Tell your host.";

// The host's own answer to the link, or null. A tunnel answers too, while the host is away.
async function knock() {
  const control = new AbortController();
  const timer = setTimeout(() => control.abort(), PATIENCE);
  const page = await fetch(location.pathname, { method: "HEAD", signal: control.signal }).catch(() => null);
  clearTimeout(timer);
  return page?.headers.has(OWN_HEADER) ? page : null;
}

export class Line {
  #socket = null;
  #waiting = new Map();
  #count = 0;
  #timer = 0;
  #pause = FIRST_PAUSE;
  #isPausing = false;
  #cause = AWAY; // What to say if the line is lost now.

  constructor(onFrame, onTrouble) {
    this.onFrame = onFrame;
    this.onTrouble = onTrouble;
    const hurry = () => this.#isPausing && !document.hidden && this.#connect();
    document.addEventListener("visibilitychange", hurry);
    window.addEventListener("online", hurry);
    this.#connect();
  }

  // Resolves with the reply, and rejects with the host's reason.
  ask(command) {
    return new Promise((resolve, reject) => {
      if (this.#socket?.readyState !== WebSocket.OPEN) return reject(new Error("You are not connected just now."));
      const id = ++this.#count;
      this.#waiting.set(id, { resolve, reject });
      this.#send(JSON.stringify({ id, command }));
    });
  }

  // There is one timer, for whatever is due next: a test of the line, giving it up, or another try.
  #after(delay, act) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(act, delay);
  }

  // A connection can be dead without knowing it, so the first request must be answered in time.
  #send(text) {
    this.#socket.send(text);
    if (text === PING || this.#waiting.size === 1) this.#after(PATIENCE, () => this.#lost());
  }

  async #connect() {
    clearTimeout(this.#timer);
    this.#isPausing = false;
    const page = await knock();
    if (page && !page.ok) return this.#retry(NO_SUCH_LINK);
    this.#cause = page ? NO_WEBSOCKETS : AWAY;
    const ticket = document.querySelector("meta[name=ticket]").content;
    const scheme = location.protocol === "https:" ? "wss" : "ws";
    this.#socket = new WebSocket(`${scheme}://${location.host}${location.pathname}/socket?ticket=${ticket}`);
    this.#socket.onopen = () => (this.#cause = AWAY);
    this.#socket.onmessage = (event) => this.#take(JSON.parse(event.data));
    this.#socket.onclose = (event) => this.#lost(event.code);
    this.#after(PATIENCE, () => this.#lost());
  }

  #take(message) {
    this.#pause = FIRST_PAUSE;
    this.#after(QUIET, () => this.#send(PING));
    if (message.type === "Frame") this.onFrame(message);
    if (message.type !== "Reply") return;
    const id = message.id || this.#count;
    const asked = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (message.refusal) asked?.reject(new Error(message.refusal));
    else asked?.resolve(message);
  }

  #lost(code) {
    clearTimeout(this.#timer);
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    for (const { reject } of this.#waiting.values()) {
      reject(new Error("The connection was lost. Look whether your move was made before you try again."));
    }
    this.#waiting.clear();
    if (code === RENEWED) this.onTrouble(NO_SUCH_LINK);
    else if (code === TOO_MUCH) this.onTrouble("This link is open on too many devices. Reload to use it here.");
    else this.#retry(this.#cause);
  }

  #retry(cause) {
    this.onTrouble(cause);
    this.#isPausing = true;
    this.#after(this.#pause, () => this.#connect());
    this.#pause = Math.min(2 * this.#pause, LONGEST_PAUSE);
  }
}
