// The page: it takes the host's frames, has each part drawn, and hands out the keys.

import { callPlayer, showTurn } from "./attention.js";
import { hop } from "./board.js";
import { fitBoards, forgetBoards } from "./camera.js";
import { isDialogOpen } from "./dialogs.js";
import { byId, html, listed, refill, toast } from "./dom.js";
import { drawCompany, openMenu, openNote, openRules, scoreSheet, showTheme, welcome } from "./evening.js";
import { drawLog, drawRecent, forgetEarlier, passages, showTab, wording } from "./log.js";
import { inMotion } from "./motion.js";
import { aim, browse, drawMoves, forgetPicks, pickedMoves, play, unpick, whenPicked } from "./moves.js";
import { cards, counts, drawPanels, earlier, isOfPlayers } from "./panels.js";
import { ask, connect, isAsked, isBot, nameOf, seat } from "./seat.js";

const VERSION = 2;

function take(frame) {
  if (frame.version !== VERSION) return location.reload();
  const [{ view: before, trouble: wasAway }, { view }] = [seat, frame];
  Object.assign(seat, { frame, view, cameAt: performance.now(), trouble: "" });
  const texts = (each) => JSON.stringify(each?.decision.moves.map((move) => move.label));
  if (texts(before) !== texts(view)) forgetPicks();
  if (before?.moment !== view.moment) forgetEarlier();
  drawHeading();
  drawCompany();
  if (wasAway || before.revision !== view.revision || before.moment !== view.moment) inMotion(draw);
  if (wasAway) attend();
  if (before) announce(before, view);
  else if (!view.ending) welcome();
}

function announce(before, view) {
  if (view.game_number !== before.game_number) toast("Another game begins, with the seats turned.");
  else if (view.message[0] > before.message[0]) toast(view.message[1]);
  if (view.my_turn && !before.my_turn) {
    callPlayer(view.game_title);
    if (!view.in_past) showTab("table");
  }
  if (view.ending && !before.ending) showTab("table");
  if (!view.ending !== !before.ending || (view.my_turn && !before.my_turn)) byId("panels").scrollTop = 0;
  if (before.moment !== view.moment && !view.in_past) {
    byId("news").textContent = passages(view.log).filter((each) => each.moment > before.moment).map(wording).filter(Boolean).join(". ");
  }
}

function attend() {
  ask({ type: "Attend", at_table: true, thinking: !document.hidden }).catch(() => {});
}

function draw() {
  byId("open-note").hidden = !seat.frame.seat;
  byId("forward").disabled = !seat.view.in_past;
  drawRecent();
  drawTable();
  drawLog();
}

// The player's own counts and hand are set apart from the rest of the table, and stay in sight.
function drawTable(keepsMoves = false) {
  const { panels, earlier_panels: before, ending, me } = seat.view;
  const mine = ending || !seat.frame.seat ? 0 : me;
  const hands = panels.filter((panel) => mine && panel.type === "Cards" && panel.seat === mine);
  const own = panels.find((panel) => mine && isOfPlayers(panel) && !panel.extra && panel.seats.includes(mine));
  const aimed = { ...aim(), isDocked: (panel, number) => panel === own && number === mine };
  forgetBoards();
  refill(byId("mine"), [
    own && html("div", { class: ["chips", own.columns.length > 7 && "crowded"] }, counts(own, own.seats.indexOf(mine), earlier(own, before), aimed)),
    hands.map((panel) => panel.cards.length && html("div", { class: "hand", role: "group", "aria-label": panel.title }, cards(panel, earlier(panel, before), aimed))),
  ]);
  const scrolled = byId("panels").scrollTop;
  refill(byId("panels"), [ending && scoreSheet(ending), drawPanels(panels.filter((panel) => !hands.includes(panel)), before, aimed)]);
  document.body.classList.toggle("with-board", panels[0]?.type === "Grid");
  document.body.classList.toggle("over", Boolean(ending));
  if (!keepsMoves) drawMoves();
  fitBoards();
  byId("panels").scrollTop = scrolled;
}

function statusOf({ view, frame }) {
  if (view.in_past) return view.my_turn ? "It is your turn, and you are looking back." : "You are looking back.";
  if (view.ending) return view.ending.headline;
  if (view.take_back) return `${nameOf(view.take_back)} has asked the host to take a move back.`;
  if (view.looking) return "The host is looking back, so play waits.";
  if (isAsked()) return "Your turn";
  if (isBot(frame.seat)) return "A bot is playing your seat.";
  if (view.paused) return "The host has paused the game.";
  const awaited = view.waiting_for.map((each) => nameOf(each) + (isBot(each) || frame.connected.includes(each) ? "" : " (not connected)"));
  return awaited.length ? `Waiting for ${listed(awaited)}` : "Waiting for the host";
}

function drawHeading() {
  const { view, frame, trouble } = seat;
  const status = trouble || statusOf(seat);
  if (byId("status").textContent !== status) byId("status").textContent = status;
  document.body.dataset.state = trouble ? "away" : view.in_past ? "past" : isAsked() && !view.looking ? "turn" : "waiting";
  if (!view) return;
  const who = frame.seat ? `You are ${nameOf(frame.seat)}` : "You are watching";
  byId("title").textContent = view.game_title;
  byId("when").textContent = [...new Set([view.when, view.phase, who])].filter(Boolean).join(" · ");
  showTurn(view.game_title, view.my_turn && !trouble);
  drawClock();
}

function drawClock() {
  const { view, trouble, cameAt } = seat;
  byId("clock").hidden = typeof view?.clock_ms !== "number";
  if (byId("clock").hidden) return;
  const isRunning = !(trouble || view.paused || view.in_past || view.looking);
  const seconds = Math.max(0, Math.ceil((view.clock_ms - (isRunning ? performance.now() - cameAt : 0)) / 1000));
  byId("clock").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  byId("clock").className = seconds < 30 ? "tone-bad" : "";
}

function onKey(event) {
  const isPress = event.key === "Enter" && event.target.tagName !== "TEXTAREA";
  if (event.repeat && isPress) return event.preventDefault();
  if (!seat.view || isDialogOpen() || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!event.target.closest("#log, #recent") && hop(event.key)) return event.preventDefault();
  const move = /^[1-9]$/.test(event.key) && pickedMoves()[event.key - 1];
  const act = { "[": () => browse(-1), "]": () => browse(1), "?": openRules, n: seat.frame.seat && openNote, Escape: unpick }[event.key];
  if (event.repeat || (!move && !act)) return;
  event.preventDefault();
  if (move) play(move);
  else act();
}

const clicks = {
  "tab-log": () => showTab(document.body.dataset.tab === "log" ? "table" : "log"),
  recent: () => showTab("log"),
  "open-rules": openRules,
  "open-menu": openMenu,
  "open-note": openNote,
  back: () => browse(-1),
  forward: () => browse(1),
};
for (const [id, act] of Object.entries(clicks)) byId(id).addEventListener("click", act);
document.addEventListener("keydown", onKey);
document.addEventListener("visibilitychange", attend);
window.addEventListener("resize", fitBoards);
setInterval(drawClock, 250);
showTheme();
whenPicked(drawTable);
connect(take, (why) => {
  seat.trouble = why;
  drawHeading();
});
