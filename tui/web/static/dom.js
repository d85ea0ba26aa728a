// Making elements. Whatever comes from the game or from a player goes in as text, never as HTML.

export const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const tone = (name) => (name ? `tone-${name}` : "");
export const seatTone = (seat) => (seat ? `tone-seat${((seat - 1) % 8) + 1}` : "");
export const pieces = (line) => (Array.isArray(line) ? line : [line ?? ""]);

export const plainText = (line) =>
  pieces(line)
    .map((piece) => (piece.type === "Gauge" ? `${piece.label} ${piece.value}` : (piece.text ?? piece)))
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
