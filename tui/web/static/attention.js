// A sign that it is the player's turn, for when the page is out of sight.

import { byId, kept } from "./dom.js";

const dot = (colour) => `data:image/svg+xml,${encodeURIComponent(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r=".9" fill="${colour}"/></svg>`)}`;
let sound = null;

export const isMuted = () => kept("localStorage", "sound") === "off";
export const flipSound = () => kept("localStorage", "sound", isMuted() ? "on" : "off");
export const mayAskToNotify = () => window.isSecureContext && window.Notification?.permission === "default";

// A browser lets a page make a sound only once it has been touched.
for (const name of ["pointerup", "keydown"]) {
  document.addEventListener(name, () => (sound ??= window.AudioContext && new AudioContext())?.resume());
}

function chime() {
  for (const [delay, pitch] of sound ? [[0, 660], [0.14, 880]] : []) {
    const [tone, volume, start] = [sound.createOscillator(), sound.createGain(), sound.currentTime + delay];
    tone.frequency.value = pitch;
    volume.gain.setValueAtTime(0.15, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 0.4);
    tone.connect(volume).connect(sound.destination);
    tone.start(start);
    tone.stop(start + 0.4);
  }
}

export function showTurn(title, isMine) {
  document.title = `${isMine ? "● Your turn · " : ""}${title}`;
  const icon = dot(isMine ? "#1e9a3c" : "#8a93a0");
  if (byId("favicon").href !== icon) byId("favicon").href = icon;
}

export function callPlayer(title) {
  if (sound) navigator.vibrate?.(60);
  if (!document.hidden && document.hasFocus()) return;
  if (!isMuted()) chime();
  try {
    if (window.Notification?.permission === "granted") new Notification("Your turn", { body: title, tag: "turn" });
  } catch {
    // On Android only a service worker may show one.
  }
}
