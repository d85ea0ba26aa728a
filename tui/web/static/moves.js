// Making a move: on the thing itself, or from the list. The first tap shows what it would do, and a second does it.

import { drawCard } from "./cards.js";
import { showDialog, showForm } from "./dialogs.js";
import { action, byId, html, refill, toast } from "./dom.js";
import { afterwards } from "./evening.js";
import { ask, isBusy, nameOf, once, seat, send } from "./seat.js";

const FEW_MOVES = 3;
let picked = []; // Ids of cards and other things, and squares as 'board: row,column'.
let previewed = null;
let listsAll = false;
let changed = () => {};

export const whenPicked = (act) => (changed = act);
export const forgetPicks = () => ([picked, previewed, listsAll] = [[], null, false]);
export const unpick = () => (forgetPicks(), changed());
export const browse = (direction) => send({ type: "Browse", direction });

const boardOf = ({ label }) => label.board || seat.view.panels.find((panel) => panel.type === "Grid")?.title;
const thingsOf = (move) => [...move.label.pieces, ...(move.label.cell ? [`${boardOf(move)}: ${move.label.cell}`] : [])];
const openMoves = () => (seat.view.in_past ? [] : seat.view.decision.moves);
const movesOn = (ids) => openMoves().filter((move) => ids.every((id) => thingsOf(move).includes(id)));
const usual = (moves) => moves.filter((move) => !move.label.minor);
export const pickedMoves = () => (picked.length ? movesOn(picked) : usual(openMoves()));
// What another tap on the picked thing does, if that is clear.
const evident = (moves = pickedMoves()) => (moves.length === 1 ? moves[0] : usual(moves).length === 1 && usual(moves)[0]);

export function play(move) {
  const make = () => once(() => (forgetPicks(), send(move.command)));
  if (!move.label.confirm) return make();
  once(() => showDialog(move.label.text, html("p", {}, move.label.confirm), { No: () => {}, Yes: make }));
}

function tap(id) {
  if (isBusy()) return;
  const isAgain = picked.includes(id);
  if (isAgain && evident()) return play(evident());
  picked = isAgain ? picked.filter((each) => each !== id) : movesOn([...picked, id]).length ? [...picked, id] : [id];
  previewed = picked.length && pickedMoves().length === 1 ? pickedMoves()[0] : null;
  changed();
}

function inspect(card) {
  const barred = seat.view.decision.barred.filter((move) => move.label.pieces.includes(card.id)).slice(0, 3);
  const why = barred.map(({ label }) => html("p", { class: "tone-dim" }, `${label.text}: ${label.detail}.`));
  showDialog(card.hidden ? "A hidden card" : card.name, [html("div", { class: "card closeup" }, drawCard(card)), why]);
}

// What the drawing of the table needs to know of the moves.
export function aim() {
  const { view } = seat;
  const areMinor = pickedMoves().some((move) => move.label.minor);
  const firsts = openMoves().flatMap((move) => (move.label.minor ? thingsOf(move).slice(0, 1) : thingsOf(move)));
  const lit = new Set([...(picked.length ? pickedMoves().flatMap(thingsOf) : []), ...(picked.length && pickedMoves().length > 1 && !areMinor ? [] : firsts)]);
  return {
    offers: (id) => lit.has(id),
    isPicked: (id) => picked.includes(id),
    isActive: (number) => view.waiting_for.includes(number),
    tap,
    inspect,
    board(title) {
      const moves = new Map();
      for (const move of openMoves().filter((each) => each.label.cell && boardOf(each) === title && lit.has(thingsOf(each).pop()))) {
        moves.set(String(move.label.cell), [...(moves.get(String(move.label.cell)) ?? []), move]);
      }
      const shown = previewed && boardOf(previewed) === title ? previewed.label : {};
      const square = [...moves.keys()].find((key) => picked.includes(`${title}: ${key}`)) ?? String(shown.cell);
      const onTap = (key, note) => (moves.has(key) ? tap(`${title}: ${key}`) : toast(note));
      return { moves, square, preview: shown.preview, tap: onTap, me: view.me, news: view.my_turn && view.moment };
    },
  };
}

const moveText = (label) => html("span", {}, html("strong", {}, label.text), label.detail && html("small", {}, label.detail));

function moveButton(move, number, isTucked) {
  const preview = () => {
    if (!move.label.cell || previewed === move) return;
    previewed = move;
    changed(true);
  };
  // If the page changes as a finger arrives, iOS takes the tap for a hover and sends no click.
  const pointerenter = (event) => event.pointerType === "mouse" && preview();
  const classes = ["move", move.label.detail.length > 30 && "wordy", isTucked && "tucked", picked.length && evident() === move && "main"];
  const attributes = { class: classes, "data-key": move.label.text, click: () => play(move), pointerenter, keyup: preview };
  return html("button", attributes, number < 10 && html("kbd", { "aria-hidden": "true" }, String(number)), moveText(move.label));
}

// On a phone, a move that can be made on the table is left out of a long list.
function movesToMake({ decision, moment }) {
  const onTable = new Set([...document.querySelectorAll("#panels .lit, #mine .lit")].map((each) => each.dataset.key));
  const moves = pickedMoves();
  const isLong = moves.length > (picked.length ? 1 : FEW_MOVES) && !listsAll;
  const tucked = moves.map((move) => isLong && !move.label.minor && thingsOf(move).some((id) => !picked.includes(id) && (onTable.has(id) || id.endsWith(`: ${move.label.cell}`))));
  const isTucking = tucked.some(Boolean);
  const roll = { type: "Roll", moment, seat: decision.seat };
  const barred = picked.length ? [] : decision.barred.slice(0, 12);
  const card = seat.view.panels.flatMap((panel) => panel.cards ?? []).find((each) => each.id === picked[0] && !each.hidden);
  const forms = Object.fromEntries(decision.forms.map((form) => [`${form.title}…`, () => openForm(form)]));
  const listed = decision.forms.length > FEW_MOVES ? { "More…": () => showDialog("More moves", null, forms) } : forms;
  return [
    decision.error && html("p", { class: "tone-bad" }, decision.error),
    moves.map((move, n) => moveButton(move, n + 1, tucked[n])),
    isTucking && html("p", { class: "hint narrow" }, picked.length ? "Now tap where it goes, or what it is used on." : "Tap what is lit."),
    isTucking && action(`List all ${moves.length}`, () => ((listsAll = true), changed()), "narrow"),
    card && action("Read it", () => inspect(card)),
    picked.length && action("Cancel", unpick),
    decision.asking === "roll" && action("Let the app roll or draw", () => once(() => send(roll))),
    decision.totals && action("Type the roll in…", () => openRoll(roll, decision.totals)),
    !picked.length && Object.entries(listed).map(([title, open]) => action(title, open)),
    barred.map((move) => html("p", { class: ["move wordy barred", !listsAll && "tucked"] }, moveText(move.label))),
    barred.length && !listsAll && !isTucking && action(`Not allowed (${barred.length})`, () => ((listsAll = true), changed()), "narrow"),
  ];
}

export function drawMoves() {
  const { view, frame } = seat;
  const back = view.my_turn ? "Your turn: return to the game" : "Return to the game";
  const past = () => [action("‹ Back", () => browse(-1)), action("Forward ›", () => browse(1)), action(back, () => send({ type: "GoToEnd" }), view.my_turn && "main")];
  const title = view.decision.title.replace(`${nameOf(frame.seat)}: `, "").replace(`${nameOf(frame.seat)} to move`, "Your move");
  byId("question").textContent = view.ending ? "The game is over" : title;
  refill(byId("moves"), view.in_past ? past() : view.ending ? afterwards() : movesToMake(view));
}

function openForm(form) {
  const opened = seat.view.moment;
  showForm(form.title, form.fields, (answers) => {
    // Others may have moved meanwhile. The rules judge the move as things stand now.
    const still = seat.view.decision.forms.find((each) => each.title === form.title);
    return ask({ type: "FillIn", moment: still ? seat.view.moment : opened, seat: form.seat, form: (still ?? form).number, answers });
  });
}

function openRoll(roll, [low, high]) {
  showForm("Your roll", [{ name: "total", label: "Total", default: low, low, high }], (answers) => ask({ ...roll, ...answers }));
}
