// All that lies around the game itself: the welcome, the rules, notes, the score sheet and the survey.

import { flipSound, isMuted, mayAskToNotify } from "./attention.js";
import { drawFace, icon } from "./cards.js";
import { showDialog, showForm } from "./dialogs.js";
import { action, byId, html, kept, listed, refill, seatTone, toast } from "./dom.js";
import { wording } from "./log.js";
import { table } from "./panels.js";
import { ask, fullNameOf, isBot, nameOf, seat, send } from "./seat.js";

const TAGS = ["idea", "confusing", "broken", "fun", "slow"];
const nameField = () => ({ name: "name", label: "Your name", default: fullNameOf(seat.frame.seat), longest: 40 });
const rename = ({ name }) => name === undefined || name === fullNameOf(seat.frame.seat) || ask({ type: "Rename", name });

function prose(made) {
  const element = html("div", { class: "manual" });
  element.innerHTML = made ?? ""; // The host made this from Markdown, with HTML turned off.
  return element;
}

export function drawCompany() {
  const rows = seat.view.seats.map((each, n) => {
    const how = n + 1 === seat.frame.seat ? "you" : isBot(n + 1) ? "a bot" : seat.frame.connected.includes(n + 1) ? "here" : "not here yet";
    return html("li", { class: seatTone(n + 1) }, icon("pawn"), html("b", {}, each.name), html("small", {}, how));
  });
  if (byId("company")) refill(byId("company"), rows);
}

export async function welcome() {
  if (kept("sessionStorage", "welcomed") === location.pathname) return;
  const { rules } = (await send({ type: "ReadRules" })) ?? {};
  if (!rules) return;
  kept("sessionStorage", "welcomed", location.pathname);
  const intro = [
    html("p", {}, rules.about),
    rules.designer && html("p", { class: "tone-dim" }, `A prototype by ${rules.designer}.`),
    rules.content_note && html("p", { class: "remark" }, `Content note: ${rules.content_note}`),
    html("ul", { id: "company", "aria-label": "Who is here" }),
    action("Read the rules", openRules),
  ];
  showForm(`Welcome to ${rules.title}`, seat.frame.seat ? [nameField()] : [], rename, intro, seat.frame.seat ? "Sit down" : "Watch");
  drawCompany();
}

export async function openRules() {
  const reply = await send({ type: "ReadRules" });
  if (!reply) return;
  const { title, content_note: note, tables, cards } = reply.rules;
  const gallery = (faces) => html("ul", { class: "cards large" }, faces.map((face) => html("li", {}, html("span", { class: "card" }, drawFace(face)))));
  showDialog(`${title}: the rules`, [
    note && html("p", { class: "remark" }, `Content note: ${note}`),
    reply.turn_html && html("details", { class: "summary" }, html("summary", {}, "A turn at a glance"), prose(reply.turn_html)),
    Object.entries(tables).map(([name, [columns, rows]]) => [html("h3", {}, name), table(columns, rows)]),
    prose(reply.rules_html),
    Object.entries(cards).map(([name, faces]) => [html("h3", {}, name), gallery(faces)]),
  ]);
  document.querySelector("dialog .summary")?.setAttribute("open", "");
}

export function scoreSheet({ headline, why, scores, unit, story }) {
  const parts = [...new Set(scores.flatMap((score) => Object.keys(score.parts)))];
  const hasTotals = scores.some((score) => score.total !== null);
  const figure = (value) => html("td", {}, String(Math.round(100 * value) / 100).replace("-", "−"));
  const row = (score) =>
    html(
      "tr",
      { class: score.won && "won" },
      html("th", { scope: "row", class: seatTone(score.seat) }, icon(score.won ? "star" : "pawn", score.won ? "winner" : ""), fullNameOf(score.seat)),
      parts.map((part) => figure(score.parts[part] ?? 0)),
      hasTotals ? figure(score.total) : html("td", {}, score.won ? "won" : "lost"),
    );
  const headings = [...parts, hasTotals ? unit || (parts.length ? "total" : "score") : "result"].map((name) => html("th", { scope: "col" }, name.replace(/_/g, " ")));
  const sheet = scores.length && html("div", { class: "wide", tabindex: 0 }, html("table", {}, html("thead", {}, html("tr", {}, html("td"), headings)), html("tbody", {}, scores.map(row))));
  return html("section", { class: "panel broad", id: "scores" }, html("h2", {}, headline), html("p", {}, why), sheet, story.map((text) => html("p", { class: "tone-dim" }, text)));
}

export function afterwards() {
  const { frame, view } = seat;
  if (!frame.seat) return [];
  const hasAnswered = ["fun", "clarity", "again", "comment"].some((name) => frame.survey[name]);
  const keen = view.keen.map((each) => (each === frame.seat ? "you" : nameOf(each)));
  return [
    action(hasAnswered ? "Change my answers" : "Answer four questions", openSurvey, !hasAnswered && "main"),
    !view.keen.includes(frame.seat) && action("Another game", () => send({ type: "AskForAnother" }), hasAnswered && "main"),
    keen.length && html("p", { class: "tone-dim" }, `Ready for another game: ${listed(keen)}. It will begin on this page.`),
  ];
}

export function openNote() {
  const { moment, log, when } = seat.view;
  const fields = [
    { name: "text", label: "Note", long: true },
    { name: "tag", label: "Kind", choices: TAGS.map((tag) => [tag, tag]) },
  ];
  const submit = (answers) => ask({ type: "WriteNote", moment, author: "", ...answers }).then(() => toast("Your note is pinned."));
  showForm("Pin a note", fields, submit, `After: ${wording(log.centre) || when}. The other players do not see it.`);
}

function openSurvey() {
  const [{ survey }, number] = [seat.frame, seat.view.game_number];
  const scale = (name, label, ...ends) => ({ name, label, default: survey[name], scale: ends });
  const fields = [
    scale("fun", "Was it fun?", "not at all", "great fun"),
    scale("clarity", "Were the rules clear?", "I was lost", "quite clear"),
    scale("again", "Would you play again?", "never", "at once"),
    { name: "comment", label: "What would you change?", default: survey.comment, long: true },
  ];
  const submit = (answers) => ask({ type: "AnswerSurvey", survey: { author: "", ...answers }, game_number: number }).then(() => toast("Thank you."));
  showForm("Four questions", fields, submit);
}

export function showTheme(theme = kept("localStorage", "theme")) {
  if (theme) byId("dark").media = theme === "dark" ? "all" : "not all";
}

function flipTheme() {
  const theme = matchMedia(byId("dark").media).matches ? "light" : "dark";
  kept("localStorage", "theme", theme);
  showTheme(theme);
}

export function openMenu() {
  const own = {
    "Ask to take back my last move": () => send({ type: "AskTakeBack", moment: seat.view.moment }),
    "Pin a note": openNote,
    "Answer the survey": openSurvey,
    "Change my name": () => showForm("Change my name", [nameField()], rename),
    [isMuted() ? "Chime when it is my turn" : "Do not chime when it is my turn"]: flipSound,
    ...(mayAskToNotify() ? { "Notify me when it is my turn": () => Notification.requestPermission() } : {}),
  };
  const keys = "Keys: 1 to 9 make a move. Tab and the arrows go to a card or a square, and Enter picks it. [ and ] look back and forward, n pins a note, and ? shows the rules.";
  showDialog("More", html("p", { class: "tone-dim keys" }, keys), { ...(seat.frame?.seat ? own : {}), "Light or dark": flipTheme });
}
