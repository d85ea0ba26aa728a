// Making elements. Whatever comes from the game or from a player goes in as text, never as HTML.

export const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (name === "css") Object.entries(value).forEach(([key, each]) => each && element.style.setProperty(key, each));
    else if (name === "class") element.setAttribute(name, [value].flat().filter(Boolean).join(" "));
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const tone = (name) => (name ? `tone-${name}` : "");
export const seatTone = (seat) => (seat ? `tone-seat${((seat - 1) % 8) + 1}` : "");
export const parts = (line) => (Array.isArray(line) ? line : [line ?? ""]);

export const listed = (names) => new Intl.ListFormat("en-GB").format(names);
export const action = (text, click, kind = "") => html("button", { type: "button", class: ["action", kind], "data-key": text, click }, text);

export const plainText = (line) =>
  parts(line)
    .map((part) => (part.type === "Gauge" ? `${part.label} ${part.value}` : (part.text ?? part)))
    .join("");

// Drawing anew must not throw somebody who uses the keyboard back to the top of the page.
export function refill(parent, children) {
  const focused = parent.contains(document.activeElement) && document.activeElement !== parent;
  const key = document.activeElement?.dataset?.key;
  parent.replaceChildren(...children.flat(Infinity).filter(Boolean));
  if (focused) {
    const same = [...parent.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
    (same ?? byId("question")).focus({ preventScroll: true });
  }
}

let toastTimer = 0;
export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").textContent = ""), 3000 + 50 * text.length);
}

// A browser may refuse to keep anything.
export function kept(store, key, value) {
  try {
    if (value !== undefined) window[store].setItem(key, value);
    return window[store].getItem(key);
  } catch {
    return null;
  }
}
