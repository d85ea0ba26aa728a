// The page: it draws the host's frames, and sends what the player does.

import { isDialogOpen, showDialog, showForm } from "./dialogs.js";
import { byId, html, refill, seatTone } from "./dom.js";
import { Line } from "./line.js";
import { drawPanels, table } from "./panels.js";

const VERSION = 1;
const TAGS = ["idea", "confusing", "broken", "fun", "slow"];

let frame = null;
let cameAt = 0;
let trouble = "Connecting…";
let picked = {}; // A square or a card that has been tapped once.
let previewed = null;
let earlierLog = null; // A longer stretch of the log, once somebody has asked for it.
let isSending = false;

const line = new Line(take, (why) => {
  trouble = why;
  drawStatus();
});

function take(next) {
  if (next.version !== VERSION) return location.reload();
  const [before, wasAway] = [frame?.view, trouble];
  [frame, cameAt, trouble] = [next, performance.now(), ""];
  const { view } = frame;
  const texts = (each) => JSON.stringify(each?.decision.moves.map((move) => move.label.text));
  if (texts(before) !== texts(view)) [picked, previewed] = [{}, null];
  if (before?.moment !== view.moment) earlierLog = null;
  draw();
  if (wasAway) attend();
  if (before?.moment !== view.moment && !view.in_past) {
    const said = passages(view.log).filter((each) => before && each.moment > before.moment);
    byId("news").textContent = said.map(wording).join(". ");
    if (isMyTurn()) {
      showTab("table");
      if (!before?.decision.moves.length && document.hasFocus() && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(60);
    }
    aimAtBoard();
  }
  if (before?.take_back === frame.seat && frame.seat && !view.take_back) {
    toast(view.log.centre.steps[1] < before.log.centre.steps[1] ? "Your move was taken back." : "The host did not take your move back.");
  }
}

// Sending

async function send(command) {
  try {
    return await line.ask(command);
  } catch (error) {
    toast(error.message);
  }
}

async function play(move) {
  if (move.label.confirm) {
    const sure = { ...move, label: { ...move.label, confirm: "" } };
    return showDialog(move.label.text, html("p", {}, move.label.confirm), { No: () => {}, Yes: () => play(sure) });
  }
  if (isSending) return;
  isSending = true;
  picked = {};
  await send(move.command);
  isSending = false;
}

function attend() {
  line.ask({ type: "Attend", at_table: true, thinking: !document.hidden }).catch(() => {});
}

let toastTimer = 0;
function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").textContent = ""), 3000 + 50 * text.length);
}

// Drawing

const isMyTurn = () => !frame.view.in_past && ["move", "roll"].includes(frame.view.decision.asking);
const nameOf = (seat) => frame.view.names[seat];
const listed = (names) => new Intl.ListFormat("en-GB").format(names);

function draw() {
  const { view } = frame;
  byId("title").textContent = view.game_title;
  const who = frame.seat ? `You are ${nameOf(frame.seat)}` : "You are watching";
  byId("when").textContent = [...new Set([view.when, view.phase, who])].filter(Boolean).join(" · ");
  byId("open-note").hidden = !frame.seat;
  byId("forward").disabled = !view.in_past;
  drawStatus();
  drawTable();
  drawMoves();
  drawLog();
  drawClock();
}

function statusOf(view) {
  if (view.in_past) return "You are looking back.";
  if (view.ending) return view.ending.result;
  if (view.take_back) return `${nameOf(view.take_back)} has asked the host to take a move back.`;
  if (view.looking) return "The host is looking back, so play waits.";
  if (isMyTurn()) return "Your turn";
  if (view.seats[frame.seat - 1]?.controller?.startsWith("bot")) return "A bot is playing your seat.";
  if (view.paused) return "The host has paused the game.";
  const isAway = (seat) => view.seats[seat - 1].controller?.startsWith("bot") !== true && !frame.connected.includes(seat);
  const awaited = view.waiting_for.map((seat) => nameOf(seat) + (isAway(seat) ? " (not connected)" : ""));
  return awaited.length ? `Waiting for ${listed(awaited)}` : "Waiting for the host";
}

function drawStatus() {
  const status = trouble || statusOf(frame.view);
  const isTurn = !trouble && isMyTurn() && !frame.view.looking;
  if (byId("status").textContent !== status) byId("status").textContent = status;
  document.body.dataset.state = trouble ? "away" : frame.view.in_past ? "past" : isTurn ? "turn" : "waiting";
  if (frame) document.title = `${isTurn ? "● Your turn · " : ""}${frame.view.game_title}`;
}

function drawClock() {
  const view = frame?.view;
  byId("clock").hidden = typeof view?.clock_ms !== "number";
  if (byId("clock").hidden) return;
  const isRunning = !(trouble || view.paused || view.in_past || view.looking);
  const seconds = Math.max(0, Math.ceil((view.clock_ms - (isRunning ? performance.now() - cameAt : 0)) / 1000));
  byId("clock").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  byId("clock").className = seconds < 30 ? "tone-bad" : "";
}

const openMoves = () => (frame.view.in_past ? [] : frame.view.decision.moves);
const firstBoard = () => frame.view.panels.find((panel) => panel.type === "Grid")?.title;
const isOn = (move, board, square) => (move.label.board || firstBoard()) === board && String(move.label.cell) === square;
const names = (move, card) => ` ${move.label.text} `.includes(` ${card} `);

function pickedMoves() {
  const fits = (move) => (picked.square ? isOn(move, picked.board, picked.square) : !picked.card || names(move, picked.card));
  return openMoves().filter(fits);
}

// The first tap shows what a square or a card would do, and a second one does it.
function pick(next, isSame) {
  const moves = pickedMoves();
  if (isSame && moves.length === 1) return play(moves[0]);
  picked = isSame ? {} : next;
  previewed = pickedMoves().length === 1 ? pickedMoves()[0] : null;
  drawTable();
  drawMoves();
}

function drawTable() {
  const aim = {
    card: picked.card,
    cards: (name) => openMoves().filter((move) => names(move, name)),
    tapCard: (card) => pick({ card }, picked.card === card),
    board(board) {
      const moves = new Map();
      for (const move of openMoves().filter((each) => each.label.cell && isOn(each, board, String(each.label.cell)))) {
        moves.set(String(move.label.cell), [...(moves.get(String(move.label.cell)) ?? []), move]);
      }
      const shown = previewed && (previewed.label.board || firstBoard()) === board ? previewed.label : {};
      const tap = (square, note) =>
        moves.has(square) ? pick({ board, square }, picked.board === board && picked.square === square) : note && toast(note);
      return { moves, tap, preview: shown.preview, square: picked.board === board ? picked.square : String(shown.cell) };
    },
  };
  const scrolled = [...document.querySelectorAll(".board")].map((board) => board.scrollLeft);
  refill(byId("panels"), drawPanels(frame.view.panels, frame.view.earlier_panels, aim));
  document.querySelectorAll(".board").forEach((board, n) => (board.scrollLeft = scrolled[n] ?? 0));
}

// A board that is larger than the screen is moved to where the player can go.
function aimAtBoard() {
  document.querySelector(".square.lit")?.scrollIntoView({ block: "nearest", inline: "center" });
}

function moveButton(move, number) {
  const preview = () => {
    if (!move.label.cell || previewed === move) return;
    previewed = move;
    drawTable();
  };
  // If the page changes as a finger arrives, iOS takes the tap for a hover and sends no click.
  const pointerenter = (event) => event.pointerType === "mouse" && preview();
  const attributes = { "data-key": move.label.text, click: () => play(move), pointerenter, focus: preview };
  return html("button", { ...attributes, class: move.label.detail.length > 22 ? "move wordy" : "move" }, number < 10 && html("kbd", { "aria-hidden": "true" }, number), moveText(move.label));
}

const moveText = (label) => html("span", {}, html("strong", {}, label.text), label.detail && html("small", {}, label.detail));
const action = (text, click) => html("button", { class: "action", "data-key": text, click }, text);

function drawMoves() {
  const { view } = frame;
  const { decision } = view;
  let parts;
  if (view.in_past) {
    parts = [action("‹ Back", () => browse(-1)), action("Forward ›", () => browse(1)), action("Return to the game", () => send({ type: "GoToEnd" }))];
  } else if (view.ending) {
    parts = [view.ending.story.map((text) => html("p", {}, text)), frame.seat > 0 && action("Answer a few questions", openSurvey)];
  } else {
    const isNarrowed = picked.square || picked.card;
    const roll = { type: "Roll", moment: view.moment, seat: decision.seat };
    parts = [
      decision.error && html("p", { class: "tone-bad" }, decision.error),
      pickedMoves().map((move, n) => moveButton(move, n + 1)),
      isNarrowed && action("Show all moves", () => pick({}, false)),
      decision.asking === "roll" && action("Let the app roll or draw", () => send(roll)),
      decision.totals && action("Type the roll in…", () => openRoll(roll, decision.totals)),
      decision.forms.map((form) => action(`${form.title}…`, () => openForm(form))),
      !isNarrowed && decision.barred.map((move) => html("button", { class: "move wordy barred", "aria-disabled": "true" }, moveText(move.label))),
    ];
  }
  const own = `${nameOf(frame.seat)}: `;
  const title = decision.title.startsWith(own) ? decision.title.slice(own.length) : decision.title;
  byId("question").textContent = view.ending ? "The game is over" : title;
  refill(byId("moves"), parts);
}

const passages = (log) => [...log.before, log.centre, ...log.after];
const wording = (passage) => passage.sentences.map((each) => each.text).join("").replace(/^; /, "");

function drawLog() {
  const shown = passages(earlierLog ?? frame.view.log);
  const rows = shown.map((passage) => [
    passage.heading && html("h3", {}, passage.heading),
    html(
      "button",
      {
        class: `entry ${seatTone(passage.sentences[0].mover)}${passage.sentences[0].ahead ? " ahead" : ""}`,
        "aria-current": passage.at_cursor && "true",
        "data-key": passage.moment,
        tabindex: -1,
        click: () => send({ type: "GoTo", moment: passage.moment }).then(() => showTab("table")),
      },
      wording(passage),
    ),
    passage.assists.map((text) => html("p", { class: "remark" }, text)),
    passage.notes.map((note) => html("p", { class: "remark" }, `Your note (${note.tag}): ${note.text}`)),
  ]);
  const first = shown[0].steps[0];
  const more = async () => {
    earlierLog = (await send({ type: "ReadLog", step: first, rows: 100 }))?.log ?? null;
    drawLog();
  };
  refill(byId("log"), [first > 0 && action("Earlier", more), rows]);
  scrollLog();
  byId("latest").textContent = [...frame.view.log.before, frame.view.log.centre].map(wording).filter(Boolean).pop() ?? "";
}

function scrollLog() {
  const [log, here] = [byId("log"), document.querySelector(".entry[aria-current]")];
  if (!earlierLog && here) log.scrollTop = here.offsetTop - log.offsetTop - log.clientHeight * (frame.view.in_past ? 0.5 : 0);
}

function showTab(name) {
  document.body.dataset.tab = name;
  for (const each of ["table", "log"]) byId(`tab-${each}`).setAttribute("aria-pressed", each === name);
  if (frame) scrollLog();
}

// Dialogs

const browse = (direction) => send({ type: "Browse", direction });

function openForm(form) {
  const opened = frame.view.moment;
  showForm(form.title, form.fields, (answers) => {
    // Others may have moved meanwhile. The rules judge the move as things stand now.
    const still = frame.view.decision.forms.find((each) => each.title === form.title);
    return line.ask({ type: "FillIn", moment: still ? frame.view.moment : opened, seat: form.seat, form: (still ?? form).number, answers });
  });
}

function openRoll(roll, [low, high]) {
  showForm("Your roll", [{ name: "total", label: "Total", default: low, low, high }], (answers) => line.ask({ ...roll, ...answers }));
}

function openNote() {
  const { moment, log } = frame.view;
  const fields = [
    { name: "text", label: "Note", long: true },
    { name: "tag", label: "Kind", choices: TAGS.map((tag) => [tag, tag]) },
  ];
  const submit = (answers) => line.ask({ type: "WriteNote", moment, author: "", ...answers }).then(() => toast("Your note is pinned."));
  showForm("Pin a note", fields, submit, `After: ${wording(log.centre) || frame.view.when}. The other players do not see it.`);
}

function openSurvey() {
  const scale = (name, label, low, high) => ({
    name, label, default: frame.survey[name] ?? null,
    choices: [["no answer", null], [`1, ${low}`, 1], ["2", 2], ["3", 3], ["4", 4], [`5, ${high}`, 5]],
  });
  const fields = [
    scale("fun", "Was it fun?", "not at all", "great fun"),
    scale("clarity", "Were the rules clear?", "I was lost", "quite clear"),
    scale("again", "Would you play again?", "never", "at once"),
    { name: "comment", label: "What would you change?", default: frame.survey.comment, long: true },
  ];
  showForm("A few questions", fields, (answers) =>
    line.ask({ type: "AnswerSurvey", survey: { author: "", ...answers } }).then(() => toast("Thank you.")),
  );
}

async function openRules() {
  const reply = await send({ type: "ReadRules" });
  if (!reply) return;
  const manual = html("div", { class: "manual" });
  manual.innerHTML = reply.rules_html ?? ""; // The host made this from Markdown, with HTML turned off.
  const tables = Object.entries(reply.rules.tables).map(([title, [columns, rows]]) => [html("h3", {}, title), table(columns, rows)]);
  showDialog(`${reply.rules.title}: the rules`, [manual, tables]);
}

function showTheme(theme) {
  if (theme) byId("dark").media = theme === "dark" ? "all" : "not all";
}

function flipTheme() {
  const theme = matchMedia(byId("dark").media).matches ? "light" : "dark";
  showTheme(theme);
  localStorage.setItem("theme", theme);
}

function openMenu() {
  const rename = () =>
    showForm("Your name", [{ name: "name", label: "Name", default: nameOf(frame.seat), longest: 40 }], (answers) => line.ask({ type: "Rename", ...answers }));
  const own = {
    "Ask to take back my last move": () => send({ type: "AskTakeBack", moment: frame.view.moment }),
    "Pin a note": openNote,
    "Answer the survey": openSurvey,
    "Change my name": rename,
  };
  const keys = html("p", { class: "tone-dim keys" }, "Keys: 1 to 9 make a move, [ and ] look back and forward, n pins a note, and ? shows the rules.");
  showDialog("More", keys, { ...(frame?.seat ? own : {}), "Light or dark": flipTheme });
}

function onKey(event) {
  if (!frame || isDialogOpen() || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const move = /^[1-9]$/.test(event.key) && pickedMoves()[event.key - 1];
  const act = { "[": () => browse(-1), "]": () => browse(1), "?": openRules, n: frame.seat && openNote, Escape: () => pick({}, false) }[event.key];
  if (!move && !act) return;
  event.preventDefault();
  if (move) play(move);
  else act();
}

const clicks = {
  "tab-table": () => showTab("table"),
  "tab-log": () => showTab("log"),
  "open-rules": openRules,
  "open-menu": openMenu,
  "open-note": openNote,
  back: () => browse(-1),
  forward: () => browse(1),
};
for (const [id, act] of Object.entries(clicks)) byId(id).addEventListener("click", act);
document.addEventListener("keydown", onKey);
document.addEventListener("visibilitychange", attend);
setInterval(drawClock, 250);
try {
  showTheme(localStorage.getItem("theme"));
} catch {
  // A browser that keeps nothing goes by the system's setting.
}
