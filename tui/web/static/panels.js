// A game's panels. What the latest move changed stands out.

import { drawBoard } from "./board.js";
import { html, pieces, plainText, tone } from "./dom.js";

function gauge({ label, value, most, tone: own }) {
  const bar = html("span", { class: `bar ${tone(own || "info")}`, "aria-hidden": "true" }, html("span"));
  bar.firstChild.style.width = `${Math.max(0, Math.min(100, (100 * value) / (most || 1)))}%`;
  return html("span", { class: "gauge" }, label && `${label} `, bar, ` ${value}`, html("span", { class: "unseen" }, ` of ${most}`));
}

function line(given, old) {
  const drawn = pieces(given).map((piece) =>
    piece.type === "Gauge" ? gauge(piece) : html("span", { class: tone(piece.tone) }, plainText(piece)),
  );
  const changed = old !== undefined && plainText(old) !== plainText(given);
  return html("span", { class: changed ? "line changed" : "line" }, drawn);
}

export function table(columns, rows, olds) {
  const head = columns.some(Boolean) && html("thead", {}, html("tr", {}, columns.map((name) => html("th", { scope: "col" }, name))));
  const body = rows.map((row, r) => html("tr", {}, row.map((cell, c) => html("td", { class: plainText(cell).length < 12 && "short" }, line(cell, olds?.[r]?.[c])))));
  return html("div", { class: "wide" }, html("table", { class: rows.some((row) => row.length > 5) && "crowded" }, head, html("tbody", {}, body)));
}

function card({ name, text, tone: own, count = 1 }, old, aim) {
  const moves = aim.cards(name);
  const isNew = old && !old.cards.some((each) => each.name === name && (each.count ?? 1) >= count);
  const classes = ["card", tone(own), count !== 1 && "several", isNew && "changed", moves.length && "lit", aim.card === name && moves.length && "picked"];
  const face = [
    html("strong", {}, name),
    count !== 1 && html("span", { class: "count" }, `×${count}`),
    html("span", { class: "face" }, text),
  ];
  const attributes = { class: classes.filter(Boolean).join(" ") };
  if (!moves.length) return html("li", {}, html("div", attributes, face));
  return html("li", {}, html("button", { ...attributes, "data-key": name, click: () => aim.tapCard(name) }, face));
}

function body(panel, old, aim) {
  switch (panel.type) {
    case "Grid":
      return drawBoard(panel, old, aim.board(panel.title));
    case "Table":
      return table([...panel.columns], panel.rows, old?.rows);
    case "Gauges":
      return table([], ...[panel, old].map((each) => each?.gauges.map((g) => [g.label, { ...g, label: "" }])));
    case "Cards":
      if (!panel.cards.length) return html("p", { class: "tone-dim" }, "None");
      return html("ul", { class: "cards" }, panel.cards.map((each) => card(each, old, aim)));
    default:
      return panel.lines.map((each) => html("p", {}, line(each)));
  }
}

export function drawPanels(panels, earlier, aim) {
  const drawn = panels.map((panel) => {
    const old = earlier.find((each) => each.type === panel.type && each.title === panel.title);
    const isBroad = panel.type === "Grid" || panel.cards?.length > 2 || panel.rows?.[0]?.length > 4;
    const classes = `panel ${panel.type.toLowerCase()}${isBroad ? " broad" : ""}`;
    return html("section", { class: classes }, panel.title && html("h2", {}, panel.title), body(panel, old, aim));
  });
  return panels[0]?.type === "Grid" && drawn.length > 1 ? [drawn[0], html("div", { class: "beside" }, drawn.slice(1))] : drawn;
}
