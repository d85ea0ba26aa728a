// What stands on a square of a board.

import { pathOf } from "./cards.js";
import { parts, plainText, seatTone, svg, tone } from "./dom.js";

// For so many pieces: their radius, and where each stands, in halves of a square.
const SPOTS = [
  [0.76, [0, 0]],
  [0.56, [-0.38, -0.3], [0.38, 0.3]],
  [0.48, [0, -0.42], [-0.46, 0.4], [0.46, 0.4]],
  [0.46, [-0.45, -0.45], [0.45, -0.45], [-0.45, 0.45], [0.45, 0.45]],
  [0.32, [-0.62, -0.35], [0, -0.35], [0.62, -0.35], [-0.62, 0.35], [0, 0.35], [0.62, 0.35]],
];

export const label = (text, x, y, size, classes) => svg("text", { x, y, "font-size": size, class: classes, "aria-hidden": "true" }, text);

function glyph(path, x, y, radius, classes) {
  return svg("path", { d: path, class: classes, transform: `translate(${x - radius} ${y - radius}) scale(${radius / 12})` });
}

// Of a game that draws with letters alone, a sign of one or two that is not dim is taken for a piece.
function isPiece(part) {
  const text = plainText(part).trim();
  if (part.type === "Piece") return !part.ground;
  return text.length > 0 && text.length < 3 && part.tone !== "dim" && !/^[.·]$/.test(text);
}

export function sorted(line) {
  const all = parts(line).map((part) => (part.type ? part : { text: String(part) }));
  const words = all.filter((part) => part.type !== "Piece" && !isPiece(part) && !/^[\s.·]*$/.test(plainText(part)));
  return { ground: all.find((part) => part.ground), pieces: all.filter(isPiece), words };
}

export function drawPiece(piece, x, y, radius, me) {
  const text = piece.text.trim();
  const path = piece.icon !== "disc" && pathOf(piece.icon || piece.name);
  const colour = piece.tone && piece.tone !== "strong" ? tone(piece.tone) : piece.type === "Piece" ? "" : seatTone(1 + (text.codePointAt(0) % 2));
  let shape;
  if (piece.icon === "pawn") {
    const halo = piece.seat && piece.seat === me && svg("circle", { class: "halo", cx: x, cy: y, r: radius * 1.15 });
    shape = [halo, glyph(path, x, y, radius * 1.1, "pawn"), piece.seat && label(String(piece.seat), x, y + radius * 0.45, radius * 0.75, "on-piece")];
  } else if (path) {
    const rim = piece.seat ? `${seatTone(piece.seat)} owned` : "";
    shape = [svg("circle", { class: `counter ${rim}`, cx: x, cy: y, r: radius * 0.94 }), glyph(path, x, y, radius * 0.64)];
  } else {
    shape = [svg("circle", { class: "disc", cx: x, cy: y, r: radius * 0.94 }), label(text, x, y, (1.25 * radius) / Math.sqrt(text.length || 1), "on-piece")];
  }
  const [right, low] = [x + radius * 0.72, y + radius * 0.66];
  const count = piece.count > 1 && [svg("circle", { class: "tally", cx: right, cy: low, r: 7.5 }), label(String(piece.count), right, low, 11, "on-piece")];
  const marks = { "data-thing": `${piece.name ?? text} ${piece.tone}`, "data-place": `${x},${y}` };
  return svg("g", { class: `piece ${colour}`, ...marks }, shape, count);
}

export function drawGround(ground, x, y, half, isCovered) {
  const path = pathOf(ground.icon || ground.name);
  const [at, size] = isCovered ? [[x - half * 0.55, y - half * 0.55], half * 0.32] : [[x, y], half * 0.6];
  const classes = `ground ${tone(ground.tone)}`;
  return path ? glyph(path, ...at, size, classes) : ground.name && label(ground.text.trim(), ...at, 1.6 * size, classes);
}

export function drawPieces(pieces, x, y, half, me) {
  const [radius, ...spots] = SPOTS[Math.min(pieces.length, SPOTS.length) - 1] ?? [];
  return pieces.slice(0, spots.length).map((piece, n) => drawPiece(piece, x + half * spots[n][0], y + half * spots[n][1], half * radius, me));
}
