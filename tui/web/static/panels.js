// A game's panels. What has changed since the player's last move stands out.

import { drawBoard } from "./board.js";
import { die, drawCard, icon } from "./cards.js";
import { html, parts, plainText, seatTone, tone } from "./dom.js";

const MOST_COUNTS = 10;

function gauge({ label, value, most, tone: own }) {
  const full = html("span", { css: { width: `${Math.max(0, Math.min(100, (100 * value) / (most || 1)))}%` } });
  const bar = html("span", { class: ["bar", tone(own || "info")], "aria-hidden": "true" }, full);
  return html("span", { class: "gauge" }, label && `${label} `, bar, html("span", {}, ` ${value}`), html("span", { class: "unseen" }, ` of ${most}`));
}

// Something that a move may be made on is a button while one can be.
function tappable(id, aim, classes, content) {
  if (!id || !aim?.offers(id)) return html("span", { class: classes }, content);
  const isPicked = aim.isPicked(id);
  return html("button", { class: [...classes, "lit", isPicked && "picked"], "aria-pressed": String(isPicked), "data-key": id, click: () => aim.tap(id) }, content);
}

function inline(part, aim) {
  if (part.type === "Gauge") return gauge(part);
  if (part.type === "Die") return tappable(part.id, aim, ["thing"], die(part));
  const drawn = part.type === "Piece" && icon(part.icon || part.name, part.text.trim().length < 3 ? part.name : "");
  const words = drawn && part.text.trim().length < 3 ? "" : plainText(part);
  return tappable(part.id, aim, [tone(part.tone), part.type === "Piece" && "thing"], [drawn, words]);
}

function line(given, old, aim) {
  const [now, then] = [given, old ?? given].map((each) => plainText(each).trim().replace("−", "-"));
  const by = now && then && Math.round(10 * (Number(now) - Number(then))) / 10;
  const change = by && html("sup", { "aria-hidden": "true" }, by > 0 ? `+${by}` : `−${-by}`);
  return html("span", { class: ["line", now !== then && "changed"] }, parts(given).map((part) => inline(part, aim)), change);
}

export function table(columns, rows, olds, aim) {
  const title = (name) => (plainText(name) ? html("th", { scope: "col" }, line(name)) : html("td"));
  const head = columns.some(Boolean) && html("thead", {}, html("tr", {}, columns.map(title)));
  const cell = (given, old) => html("td", { class: plainText(given).length < 12 && "short" }, line(given, old, aim));
  const body = rows.map((row, r) => html("tr", {}, row.map((each, c) => cell(each, olds?.[r]?.[c]))));
  const arePairs = !head && rows.every((row) => row.length === 2 && row.map(plainText).join("").length < 24);
  const isWide = rows.some((row) => row.length > 4);
  return html("div", { class: "wide", tabindex: isWide && 0 }, html("table", { class: arePairs && "pairs" }, head, html("tbody", {}, body)));
}

export const isOfPlayers = (panel) => panel.type === "Table" && panel.seats?.length > 0 && panel.columns.length <= MOST_COUNTS;

const heading = (name) => html("small", {}, name.type ? inline(name) : [icon(name), name]);

export function counts(panel, r, old, aim) {
  return panel.rows[r].slice(1).map((cell, n) => {
    const chip = html("span", { class: "chip", "data-thing": `${r} ${n} ${plainText(cell)}` }, line(cell, old?.rows[r]?.[n + 1], aim), heading(panel.columns[n + 1]));
    return !/^[\s–]*$/.test(plainText(cell)) && chip;
  });
}

// The player's own row is at hand already, unless a move can be made on it.
function players(panel, old, aim) {
  const rows = panel.rows.map(([name, ...cells], r) => {
    const seat = panel.seats[r];
    if (aim.isDocked(panel, seat) && !aim.offers(`seat ${seat}`)) return null;
    const who = html("th", { scope: "row", class: seatTone(seat) }, tappable(`seat ${seat}`, aim, ["who"], line(name)));
    return html("tr", { class: aim.isActive(seat) && "active" }, who, cells.map((cell, n) => html("td", {}, line(cell, old?.rows[r]?.[n + 1], aim))));
  });
  const head = html("tr", {}, html("td"), panel.columns.slice(1).map((name) => (plainText(name) ? html("th", { scope: "col" }, heading(name)) : html("td"))));
  return rows.some(Boolean) && html("div", { class: "wide", tabindex: 0 }, html("table", { class: "players" }, html("thead", {}, head), html("tbody", {}, rows)));
}

export function cards(panel, old, aim) {
  if (!panel.cards.length) return html("p", { class: "tone-dim" }, "No cards");
  const drawn = panel.cards.map((card) => {
    const isNew = old && !old.cards.some((each) => each.id === card.id && (each.count ?? 1) >= (card.count ?? 1));
    const [isLit, isPicked] = [aim.offers(card.id), aim.isPicked(card.id)];
    const classes = ["card", isNew && "changed", isLit && "lit", isPicked && "picked", /\b(tapped|exhausted|turned)\b/.test(card.state) && "turned"];
    const marks = { "data-key": card.id, "data-thing": card.name, "data-place": card.id, "aria-pressed": isLit && String(isPicked) };
    return html("li", {}, html("button", { class: classes, ...marks, click: () => (isLit ? aim.tap(card.id) : aim.inspect(card)) }, drawCard(card)));
  });
  return html("ul", { class: ["cards", drawn.length > 12 && "many"] }, drawn);
}

function body(panel, old, aim) {
  switch (panel.type) {
    case "Grid":
      return drawBoard(panel, old, aim.board(panel.title));
    case "Table":
      return isOfPlayers(panel) ? players(panel, old, aim) : table([...panel.columns], panel.rows, old?.rows, aim);
    case "Gauges":
      return table([], ...[panel, old].map((each) => each?.gauges.map((g) => [g.label, { ...g, label: "" }])));
    case "Cards":
      return cards(panel, old, aim);
    default:
      return panel.lines.map((each) => plainText(each) && html("p", {}, line(each, undefined, aim)));
  }
}

export const earlier = (panel, before) => before.find((each) => each.type === panel.type && each.title === panel.title);

let showsExtras = matchMedia("(min-width: 860px)").matches;

export function drawPanels(panels, before, aim) {
  const section = (panel) => {
    const content = body(panel, earlier(panel, before), aim);
    const isBroad = panel.type === "Grid" || panel.cards?.length > 2 || panel.rows?.[0]?.length > 4 || isOfPlayers(panel);
    const classes = ["panel", `of-${panel.type.toLowerCase()}`, isBroad && "broad"];
    return content && html("section", { class: classes }, panel.title && html("h2", {}, panel.title), content);
  };
  const [main, extras] = [false, true].map((extra) => panels.filter((panel) => !panel.extra !== extra).map(section).filter(Boolean));
  const toggle = (event) => (showsExtras = event.target.open);
  const more = extras.length && html("details", { open: showsExtras, toggle }, html("summary", { "data-key": "extras" }, "More of the table"), html("div", { class: "beside" }, extras));
  return panels[0]?.type === "Grid" ? [main[0], html("div", { class: "beside" }, main.slice(1), more)] : [main, more];
}
