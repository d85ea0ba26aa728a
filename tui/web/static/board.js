// A grid as a picture that can be tapped: squares, hexes, or places with roads.

import { withCamera } from "./camera.js";
import { html, plainText, svg, tone } from "./dom.js";
import { drawGround, drawPiece, drawPieces, label, sorted } from "./tokens.js";

const SIDE = 44;
const MARGIN = 22;
const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const cellOf = (given) => (given.type ? given : { text: given });

// A place's name may have been cut for a terminal.
function wordsOf(cell, shape) {
  const text = shape === "places" ? plainText([cell.text].flat()[0]).trim() : sorted(cell.text).words.map(plainText).join("").trim();
  return shape === "places" && text && cell.note?.startsWith(text) && cell.note.length < 24 ? cell.note : text;
}

function geometry(grid) {
  const shape = grid.shape ?? "squares";
  const longest = Math.max(1, ...grid.rows.flat().map((cell) => wordsOf(cellOf(cell), shape).length));
  const width = Math.max(SIDE, 12 + 7.5 * longest);
  const height = shape === "hexes" ? (width * 2) / Math.sqrt(3) : shape === "places" ? 58 : SIDE;
  const across = width + (shape === "places" ? 14 : 0);
  const down = shape === "hexes" ? height * 0.75 : shape === "places" ? 80 : height;
  const left = grid.row_names?.length ? MARGIN + 4 * Math.max(0, grid.row_names[0].length - 2) : 2;
  const top = grid.column_names?.length ? MARGIN : 2;
  const columns = Math.max(1, ...grid.rows.map((row) => row.length));
  return {
    shape, width, height, left,
    size: [left + across * columns + (shape === "hexes" ? width / 2 : 0) + 2, top + down * (grid.rows.length - 1) + height + 2],
    centre: (row, column) => [
      left + across * (column + 0.5) + (shape === "hexes" && row % 2 ? width / 2 : 0),
      top + down * row + height / 2,
    ],
  };
}

function outline({ shape, width, height }, [x, y], attributes) {
  if (shape !== "hexes") {
    const rx = shape === "places" ? 12 : 4;
    return svg("rect", { x: x - width / 2 + 1, y: y - height / 2 + 1, width: width - 2, height: height - 2, rx, ...attributes });
  }
  const reach = height / 2 - 1.5;
  const corners = [0, 1, 2, 3, 4, 5].map((n) => `${x + reach * Math.sin((n * Math.PI) / 3)},${y + reach * Math.cos((n * Math.PI) / 3)}`);
  return svg("polygon", { points: corners.join(" "), ...attributes });
}

function contents(shape, cell, [x, y], me) {
  const words = wordsOf(cell, shape.shape);
  if (shape.shape === "places") {
    const { pieces } = sorted([cell.text].flat().slice(1));
    const step = Math.min(26, (shape.width - 8) / (pieces.length || 1));
    return [label(words, x, y - (pieces.length ? 16 : 0), 12), pieces.map((piece, n) => drawPiece(piece, x + step * (n - (pieces.length - 1) / 2), y + 10, 13, me))];
  }
  const { ground, pieces, words: spans } = sorted(cell.text);
  const lettering = words && label(words, x, y - (pieces.length ? 15 : 0), pieces.length || words.length > 2 ? 12 : 18, tone(spans[0].tone));
  return [ground && drawGround(ground, x, y, SIDE / 2, pieces.length), lettering, drawPieces(pieces, x, y, SIDE / 2, me)];
}

function between(shape, key) {
  const [a, b, c, d] = key.split(",").map(Number);
  const [from, to] = [shape.centre(a, b), shape.centre(c, d)];
  return { from, to, middle: [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2] };
}

function marker(shape, key, span) {
  const { from, middle } = between(shape, key);
  if (!/^[─━═│┃║]$/.test(span.text) || shape.shape !== "squares") return drawPiece({ type: "Piece", ...span }, ...middle, 11);
  // A sign that is a line in a terminal is a wall or a border, so it runs along the edge.
  const [dx, dy] = from[1] === middle[1] ? [0, shape.height / 2] : [shape.width / 2, 0];
  return svg("line", { class: `wall ${tone(span.tone)}`, x1: middle[0] - dx, y1: middle[1] - dy, x2: middle[0] + dx, y2: middle[1] + dy });
}

// To the nearest square in a direction, a straight one before a slanting one. Lit ones come first.
export function hop(key) {
  const here = document.activeElement.closest(".square");
  const board = here?.closest("svg") ?? document.querySelector(".square.lit")?.closest("svg");
  if (!WAYS[key] || !board) return false;
  const [right, down] = WAYS[key];
  const at = (square) => square.dataset.centre.split(",").map(Number);
  const cost = (square) => {
    if (!here) return 1;
    const [dx, dy] = [0, 1].map((n) => at(square)[n] - at(here)[n]);
    return dx * right + dy * down > 0 ? dx * right + dy * down + 2 * Math.abs(dx * down + dy * right) : Infinity;
  };
  const squares = [...board.querySelectorAll(board.querySelector(".lit") ? ".square.lit" : ".square")];
  squares.filter((square) => cost(square) < Infinity).sort((a, b) => cost(a) - cost(b))[0]?.focus({ preventScroll: true });
  return true;
}

function legend(grid) {
  const entry = (piece) => {
    const drawn = piece.ground ? drawGround(piece, 12, 12, 18) : drawPiece({ ...piece, count: 1 }, 12, 12, 11);
    drawn.removeAttribute("data-thing");
    return html("li", {}, svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, drawn), piece.name);
  };
  return grid.legend?.length && html("ul", { class: "legend", "aria-label": "Legend" }, grid.legend.map(entry));
}

// `aim` has the moves by their squares, the square that is picked, a preview, and what to do on a tap.
export function drawBoard(grid, before, aim) {
  const shape = geometry(grid);
  const preview = aim.preview ?? {};
  const roads = Object.entries(grid.roads ?? {});
  const hasGaps = !grid.edges && grid.rows.flat().some((cell) => cell.note);
  const standing = []; // Drawn over all the squares, so that a piece can be seen to cross them.
  let [mine, stop] = [null, null];
  const squares = grid.rows.flatMap((row, r) =>
    row.map((given, c) => {
      const [cell, key, centre] = [cellOf(given), `${r},${c}`, shape.centre(r, c)];
      const [moves, over] = [aim.moves.get(key), preview[key]];
      if ((hasGaps || shape.shape === "places") && !(plainText(cell.text).trim() || cell.fill || cell.note || moves)) return null;
      const { pieces } = sorted(cell.text);
      if (pieces.some((piece) => piece.icon === "pawn" && piece.seat === aim.me)) mine = centre;
      const changed = plainText(cellOf(before?.rows[r]?.[c] ?? given).text) !== plainText(cell.text);
      const place = `${grid.column_names?.[c] ?? `column ${c + 1}, row `}${grid.row_names?.[r] ?? r + 1}`;
      const unsaid = pieces.map((piece) => piece.name ?? piece.text).filter((name) => !cell.note || (name.length > 2 && !cell.note.includes(name)));
      const says = [cell.note ?? place, ...unsaid].join(", ");
      const tap = () => aim.tap(key, says);
      const keydown = (event) => (event.key === "Enter" || event.key === " ") && (event.preventDefault(), event.repeat || tap());
      const flags = { lit: moves, picked: aim.square === key, changed, filled: cell.fill || over };
      const said = { role: moves ? "button" : "img", "aria-label": [says, ...(moves ?? []).map((move) => move.label.text)].join(". ") };
      const square = svg(
        "g",
        { class: ["square", ...Object.keys(flags).filter((name) => flags[name])], ...said, tabindex: -1, click: tap, keydown, "data-key": key, "data-centre": centre.join() },
        outline(shape, centre, { class: over ? tone(over.tone || "warn") : tone(cell.fill) }),
      );
      if (!stop || (moves && !stop.classList.contains("lit"))) stop = square;
      standing.push(contents(shape, over?.text.trim() ? { text: over } : cell, centre, aim.me));
      // A tint is see-through, and a road must not show under it.
      return [roads.length && outline(shape, centre, { class: "backing" }), square];
    }),
  );
  stop?.setAttribute("tabindex", 0);
  const edges = { ...grid.edges, ...Object.fromEntries(Object.entries(preview).filter(([key]) => key.split(",").length === 4)) };
  const picture = svg(
    "svg",
    { role: "group", "aria-label": grid.title },
    (grid.column_names ?? []).map((name, c) => label(name, shape.centre(0, c)[0], MARGIN / 2, 13, "name")),
    (grid.row_names ?? []).map((name, r) => label(name, shape.left / 2, shape.centre(r, 0)[1], 13, "name")),
    roads.map(([key]) => {
      const { from, to } = between(shape, key);
      return svg("line", { class: "road", x1: from[0], y1: from[1], x2: to[0], y2: to[1] });
    }),
    squares,
    svg(
      "g",
      { class: "standing", "aria-hidden": "true" },
      standing,
      roads.filter(([, text]) => text).map(([key, text]) => marker(shape, key, { text, tone: "dim" })),
      Object.entries(edges).filter(([, span]) => span.text).map(([key, span]) => marker(shape, key, span)),
    ),
  );
  const centreOf = (key) => /^\d+,\d+$/.test(key) && shape.centre(...key.split(",").map(Number));
  const follow = centreOf(aim.square) || mine || centreOf([...aim.moves.keys()][0]);
  return [withCamera(picture, grid.title, shape.size, follow, `${follow} ${aim.news}`), legend(grid)];
}
