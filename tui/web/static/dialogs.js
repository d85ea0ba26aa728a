// Dialogs: a message with buttons, and a form that stays as it was typed if the host refuses it.

import { byId, html } from "./dom.js";

const dialog = byId("dialog");

// Before 15.4, Safari takes a dialog for an ordinary element.
dialog.showModal ??= () => dialog.setAttribute("open", "");
dialog.close ??= () => dialog.removeAttribute("open");

export const isDialogOpen = () => dialog.hasAttribute("open");

export function showDialog(title, content, buttons = {}) {
  const close = html("button", { type: "button", class: "close", "aria-label": "Close", click: () => dialog.close() }, "✕");
  const row = Object.entries(buttons).map(([name, act]) =>
    html("button", { type: "button", click: () => (dialog.close(), act()) }, name),
  );
  dialog.replaceChildren(
    html("div", { class: "tools" }, html("h2", { id: "dialog-title" }, title), close),
    html("div", { class: "content", tabindex: 0, role: "group", "aria-labelledby": "dialog-title" }, content, row.length > 0 && html("div", { class: "buttons" }, row)),
  );
  if (!isDialogOpen()) dialog.showModal();
}

function scale(field) {
  const [low, high] = field.scale;
  const inputs = [1, 2, 3, 4, 5].map((n) => html("input", { type: "radio", name: field.name, value: n, checked: n === field.default }));
  const steps = html("div", { class: "scale" }, inputs.map((input) => html("label", {}, input, html("span", {}, input.value))));
  const ends = html("small", { class: "ends" }, html("span", {}, `1: ${low}`), html("span", {}, `5: ${high}`));
  return [html("fieldset", {}, html("legend", {}, field.label), steps, ends), () => inputs.findIndex((input) => input.checked) + 1 || null];
}

function entry(field) {
  if (field.scale) return scale(field);
  if (field.choices?.length) {
    const options = field.choices.map(([shown, value]) => html("option", { selected: value === field.default }, shown));
    const select = html("select", { name: field.name }, options);
    return [select, () => field.choices[select.selectedIndex][1]];
  }
  if (typeof field.default === "number") {
    const bounds = { min: field.low, max: field.high, inputmode: field.low < 0 ? false : "numeric" };
    const input = html("input", { type: "number", name: field.name, value: String(field.default), ...bounds });
    input.addEventListener("focus", () => input.select());
    return [input, () => Number(input.value || 0)];
  }
  const box = html(field.long ? "textarea" : "input", { name: field.name, maxlength: field.longest ?? 2000, rows: field.long && 3 });
  box.value = field.default ?? "";
  return [box, () => box.value];
}

export function showForm(title, fields, submit, intro = "", verb = "Send") {
  const entries = fields.map(entry);
  const refusal = html("p", { class: "tone-bad", role: "alert" });
  const button = html("button", { class: "main" }, verb);
  const send = async (event) => {
    event.preventDefault();
    button.disabled = true;
    try {
      await submit(Object.fromEntries(fields.map((field, n) => [field.name, entries[n][1]()])));
      dialog.close();
    } catch (error) {
      refusal.textContent = error.message;
    }
    button.disabled = false;
  };
  const rows = fields.map((field, n) =>
    field.scale
      ? entries[n][0]
      : html("label", { class: ["field", field.long && "long"] }, html("span", {}, field.label), entries[n][0], field.help && html("small", {}, field.help)),
  );
  showDialog(title, html("form", { submit: send }, typeof intro === "string" ? intro && html("p", { class: "tone-dim" }, intro) : intro, rows, refusal, button));
  (typeof intro === "string" ? entries[0]?.[0] : button)?.focus({ preventScroll: true });
}
