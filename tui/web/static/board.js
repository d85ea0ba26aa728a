// A grid as a picture that can be tapped: squares, hexes, or places with roads.

import { html, pieces, plainText, svg, tone } from "./dom.js";

const SIDE = 44;
const MARGIN = 20;
const SMALLEST = 0.34;
const SMALLEST_TO_TAP = 0.6;
const LARGEST = 1.7;

function geometry(grid) {
  const shape = grid.shape ?? "squares";
  const longest = Math.max(1, ...grid.rows.flat().map((cell) => plainText(cell.text ?? (cell.type ? "" : cell)).length));
  const width = shape === "places" ? 14 + 8.5 * longest : longest > 4 ? 10 + 8.5 * longest : SIDE;
  const height = shape === "hexes" ? (width * 2) / Math.sqrt(3) : shape === "places" ? 32 : SIDE;
  const across = width + (shape === "places" ? 10 : 0);
  const down = shape === "hexes" ? height * 0.75 : shape === "places" ? 56 : height;
  const left = grid.row_names?.length ? MARGIN : 2;
  const top = grid.column_names?.length ? MARGIN : 2;
  const columns = Math.max(1, ...grid.rows.map((row) => row.length));
  return {
    shape, width, height,
    size: [left + across * columns + (shape === "hexes" ? width / 2 : 0) + 2, top + down * (grid.rows.length - 1) + height + 2],
    centre: (row, column) => [
      left + across * (column + 0.5) + (shape === "hexes" && row % 2 ? width / 2 : 0),
      top + down * row + height / 2,
    ],
  };
}

function outline({ shape, width, height }, [x, y], attributes) {
  if (shape !== "hexes") {
    const rx = shape === "places" ? 12 : 3;
    return svg("rect", { x: x - width / 2 + 1, y: y - height / 2 + 1, width: width - 2, height: height - 2, rx, ...attributes });
  }
  const reach = height / 2 - 1.5;
  const corners = [0, 1, 2, 3, 4, 5].map((n) => `${x + reach * Math.sin((n * Math.PI) / 3)},${y + reach * Math.cos((n * Math.PI) / 3)}`);
  return svg("polygon", { points: corners.join(" "), ...attributes });
}

function lettering(line, [x, y], room) {
  const length = plainText(line).trim().length;
  const size = Math.min(22, (room - 6) / (0.62 * Math.max(1, length)));
  const parts = pieces(line).map((piece) => svg("tspan", { class: tone(piece.tone) }, plainText(piece)));
  return length && svg("text", { x, y, "font-size": size }, parts);
}

function between(shape, key) {
  const [a, b, c, d] = key.split(",").map(Number);
  const [from, to] = [shape.centre(a, b), shape.centre(c, d)];
  return { from, to, middle: [(from[0] + to[0]) / 2, (from[1] + to[1]) / 2] };
}

function marker(shape, key, span) {
  const { from, middle } = between(shape, key);
  if (/^[─━═│┃║]$/.test(span.text) && shape.shape === "squares") {
    // A sign that is a line in a terminal is a wall or a border, so it runs along the edge.
    const [dx, dy] = from[1] === middle[1] ? [0, shape.height / 2] : [shape.width / 2, 0];
    return svg("line", { class: `wall ${tone(span.tone)}`, x1: middle[0] - dx, y1: middle[1] - dy, x2: middle[0] + dx, y2: middle[1] + dy });
  }
  return svg("g", { class: `marker ${tone(span.tone)}` }, svg("circle", { cx: middle[0], cy: middle[1], r: 10 }), lettering(span.text, middle, 16));
}

// `aim` has the moves by their squares, the square that is picked, a preview, and what to do on a tap.
export function drawBoard(grid, before, aim) {
  const shape = geometry(grid);
  const preview = aim.preview ?? {};
  const roads = Object.entries(grid.roads ?? {});
  const squares = grid.rows.flatMap((row, r) =>
    row.map((given, c) => {
      const cell = given.type ? given : { text: given };
      if (shape.shape === "places" && !plainText(cell.text)) return null;
      const [key, centre] = [`${r},${c}`, shape.centre(r, c)];
      const [moves, over] = [aim.moves.get(key), preview[key]];
      const old = before?.rows[r]?.[c] ?? given;
      const changed = plainText(old.type ? old.text : old) !== plainText(cell.text);
      const says = [cell.note, ...(moves ?? []).map((move) => move.label.text)].filter(Boolean).join(". ");
      const tap = () => aim.tap(key, cell.note);
      const press = (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        tap();
      };
      const flags = { lit: moves, picked: aim.square === key, changed, filled: cell.fill || over };
      const classes = Object.keys(flags).filter((name) => flags[name]);
      const square = svg(
        "g",
        {
          class: `square ${classes.join(" ")}`,
          click: tap,
          ...(moves ? { role: "button", tabindex: 0, keydown: press, "data-key": key, "aria-label": says } : {}),
          ...(says && !moves ? { role: "img", "aria-label": says } : {}),
        },
        outline(shape, centre, { class: over ? tone(over.tone || "warn") : tone(cell.fill) }),
        lettering(over?.text ? over : cell.text, centre, shape.width),
      );
      // A tint is see-through, and a road must not show under it.
      return [roads.length > 0 && outline(shape, centre, { class: "backing" }), square];
    }),
  );
  const edges = { ...grid.edges, ...Object.fromEntries(Object.entries(preview).filter(([key]) => key.split(",").length === 4)) };
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${shape.size.join(" ")}`, role: "group", "aria-label": grid.title },
    (grid.column_names ?? []).map((name, c) => svg("text", { class: "name", x: shape.centre(0, c)[0], y: MARGIN / 2 }, name)),
    (grid.row_names ?? []).map((name, r) => svg("text", { class: "name", x: MARGIN / 2, y: shape.centre(r, 0)[1] }, name)),
    roads.map(([key]) => {
      const { from, to } = between(shape, key);
      return svg("line", { class: "road", x1: from[0], y1: from[1], x2: to[0], y2: to[1] });
    }),
    squares,
    roads.filter(([, text]) => text).map(([key, text]) => marker(shape, key, { text })),
    Object.entries(edges).filter(([, span]) => span.text).map(([key, span]) => marker(shape, key, span)),
  );
  picture.style.minWidth = `${shape.size[0] * (aim.moves.size && matchMedia("(pointer: coarse)").matches ? SMALLEST_TO_TAP : SMALLEST)}px`;
  picture.style.maxWidth = `min(${shape.size[0] * LARGEST}px, ${(72 * shape.size[0]) / shape.size[1]}vh)`;
  return html("div", { class: "board" }, picture);
}
