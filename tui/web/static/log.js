// The log, and at a glance what has happened since the player's last move.

import { die } from "./cards.js";
import { action, byId, html, refill, seatTone } from "./dom.js";
import { seat, send } from "./seat.js";

const MOST_DICE = 6;
let earlierLog = null; // A longer stretch, once somebody has asked for it.

export const passages = (log) => [...log.before, log.centre, ...log.after];
export const wording = (passage) => passage.sentences.map((each) => each.text).join("").replace(/^; /, "");
export const forgetEarlier = () => (earlierLog = null);

function dice(passage, place) {
  const rolled = passage.sentences.filter((each) => each.die).slice(0, MOST_DICE);
  return rolled.map((each, n) => html("span", { class: "thing", "data-thing": `${place} ${passage.steps[0]} ${n}` }, die(each.die)));
}

export function drawRecent() {
  const { log, since } = seat.view;
  const news = [...log.before, log.centre].filter((each) => wording(each) && (each.steps[1] > since || each === log.centre));
  const turns = []; // All that one player did in a row runs on.
  for (const passage of news) {
    const { mover } = passage.sentences[0];
    if (!turns.length || (mover && mover !== turns[turns.length - 1].mover)) turns.push({ mover, said: [] });
    turns[turns.length - 1].said.push(dice(passage, "recent"), wording(passage).replace(/([^.!?])$/, "$1. "), " ");
  }
  refill(byId("recent"), turns.map(({ mover, said }) => html("p", { class: seatTone(mover) }, html("span", {}, said))));
}

export function drawLog() {
  const shown = passages(earlierLog ?? seat.view.log);
  const firstNew = shown.find((passage) => passage.steps[0] > seat.view.since && wording(passage));
  const rows = shown.map((passage) => {
    const { mover, ahead } = passage.sentences[0];
    const attributes = {
      class: ["entry", seatTone(mover), ahead && "ahead", firstNew && !ahead && passage.steps[0] >= firstNew.steps[0] && "fresh"],
      "aria-current": passage.at_cursor && "true",
      "data-key": passage.moment,
      tabindex: -1,
      click: () => send({ type: "GoTo", moment: passage.moment }).then(() => showTab("table")),
    };
    return [
      passage.heading && html("h3", {}, passage.heading),
      wording(passage) && html("button", attributes, dice(passage, "log"), wording(passage)),
      passage.assists.map((text) => html("p", { class: "remark" }, text)),
      passage.notes.map((note) => html("p", { class: "remark" }, `Your note (${note.tag}): ${note.text}`)),
    ];
  });
  const first = shown[0].steps[0];
  const more = async () => {
    earlierLog = (await send({ type: "ReadLog", step: first, rows: 100 }))?.log ?? null;
    drawLog();
  };
  refill(byId("log"), [first > 0 && action("Earlier", more), rows]);
  scrollLog();
}

function scrollLog() {
  const [log, here] = [byId("log"), document.querySelector(".entry[aria-current]")];
  byId("recent").scrollTop = byId("recent").scrollHeight;
  if (!earlierLog) log.scrollTop = here && seat.view.in_past ? here.offsetTop - log.offsetTop - log.clientHeight / 2 : log.scrollHeight;
}

export function showTab(name) {
  if (document.body.dataset.tab === name) return;
  document.body.dataset.tab = name;
  byId("tab-log").setAttribute("aria-pressed", name === "log");
  dispatchEvent(new Event("resize"));
  if (seat.view) scrollLog();
}
