// This device's seat: the latest frame, and the way to the host.

import { toast } from "./dom.js";
import { Line } from "./line.js";

const DOUBLE_TAP = 350;

export const seat = { frame: null, view: null, cameAt: 0, trouble: "Connecting…" };

let line = null;
export const connect = (onFrame, onTrouble) => (line = new Line(onFrame, onTrouble));
export const ask = (command) => line.ask(command);
export const send = (command) => ask(command).catch((error) => toast(error.message));

export const nameOf = (number) => seat.view.names[number];
export const fullNameOf = (number) => seat.view.seats[number - 1].name;
export const isBot = (number) => seat.view.seats[number - 1]?.controller?.startsWith("bot") === true;
export const isAsked = () => !seat.view.in_past && seat.view.my_turn && ["move", "roll"].includes(seat.view.decision.asking);
export const isBusy = () => "busy" in document.body.dataset;

// One tap makes one move. Until it is answered, and a moment longer, nothing else can be tapped.
export async function once(act) {
  if (isBusy()) return;
  document.body.dataset.busy = "";
  const began = performance.now();
  await act();
  const rest = Math.max(DOUBLE_TAP / 3, DOUBLE_TAP - (performance.now() - began));
  const timer = setInterval(() => (clearInterval(timer), delete document.body.dataset.busy), rest);
}
