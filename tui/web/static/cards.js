// Icons, dice and cards.

import { html, svg, tone } from "./dom.js";
import drawings from "./icons.js";

const PATHS = new Map(Object.entries(drawings).flatMap(([path, names]) => names.map((name) => [name, path])));
const PIPS = [[], [4], [0, 8], [0, 4, 8], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

// For 'Coins' or 'dark forest'. Later words count for more.
export function pathOf(text) {
  const words = ((text ?? "").replace(/\(.*/, "").toLowerCase().match(/[a-z]+/g) ?? []).reverse();
  return words.flatMap((word) => [word, word.replace(/s$/, ""), word.replace(/ies$/, "y")]).map((name) => PATHS.get(name)).find(Boolean);
}

export function icon(name, label = "") {
  const said = label ? { role: "img", "aria-label": label } : { "aria-hidden": "true" };
  return pathOf(name) && svg("svg", { class: "icon", viewBox: "0 0 24 24", ...said }, svg("path", { d: pathOf(name) }));
}

export function die({ text: face, numerals }) {
  const pips = !numerals && /^[1-6]$/.test(face) && PIPS[face].map((n) => svg("circle", { cx: 6 + 6 * (n % 3), cy: 6 + 6 * Math.floor(n / 3), r: 2.4 }));
  const shown = pips ? svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, pips) : icon(face) || (face !== "blank" && face);
  return html("span", { class: "die", role: "img", "aria-label": `a die that shows ${face}` }, shown);
}

function figure({ value, name, icon: drawn }) {
  return html("span", { class: "figure" }, icon(drawn, name) || (name && html("small", {}, name)), value);
}

function run({ text, bold, icon: drawn }) {
  return icon(drawn, text) || (bold ? html("b", {}, text) : text);
}

function art({ name, art: key, emblem }) {
  const hue = [...name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 360, 7);
  const stand = icon(emblem) || html("span", { "data-initial": [...name][0] });
  const picture = key && html("img", { src: `${location.pathname}/art/${key}`, alt: "", loading: "lazy", error: (event) => event.target.remove() });
  return html("span", { class: "art", css: { "--hue": String(hue) }, "aria-hidden": "true" }, stand, picture);
}

export function drawFace(face, own = "") {
  const length = (face.text ?? []).reduce((sum, each) => sum + each.text.length, 0);
  return html(
    "span",
    { class: ["face", tone(own), !face.colour && "plain", length > 24 && "wordy"], css: { "--colour": face.colour, "--on-colour": face.ink } },
    html("span", { class: "band" }, html("strong", { class: (face.name.length > 18 || /\S{11}/.test(face.name)) && "long" }, face.name)),
    face.cost && html("span", { class: "cost" }, html("span", { class: "unseen" }, "costs "), face.cost.map(figure)),
    art(face),
    face.kind && html("span", { class: "kind" }, face.kind),
    html("span", { class: "words" }, (face.text ?? []).map(run), face.flavour && html("i", {}, face.flavour)),
    face.corners && html("span", { class: "corners" }, face.corners.map(figure)),
  );
}

export function drawCard(card) {
  const [count, title] = [card.count ?? 1, card.name !== "?" && card.name];
  return [
    card.hidden ? html("span", { class: "face back", role: "img", "aria-label": title || "a hidden card" }, title && html("strong", {}, title)) : drawFace(card.face, card.tone),
    card.state && html("span", { class: "state" }, card.state),
    count !== 1 && html("span", { class: "count" }, `×${count}`),
  ];
}
