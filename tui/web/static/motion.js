// What has changed is shown moving, unless the device asks for less motion.

const TIMING = { duration: 380, easing: "ease-out" };
const isCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

function survey() {
  return [...document.querySelectorAll("main [data-thing]")].map((element) => {
    const { thing, place } = element.dataset;
    const box = element.getBoundingClientRect();
    const at = element instanceof SVGElement ? place.split(",").map(Number) : [box.left, box.top];
    return { element, thing, place, at, kind: element.tagName };
  });
}

// A thing that has left one place and turns up in another has gone there. Any other that is new has come.
export function inMotion(redraw) {
  if (isCalm()) return redraw();
  const before = new Set(survey());
  const wasEmpty = !before.size;
  redraw();
  const claim = (each, fits) => {
    const old = [...before].find((other) => other.thing === each.thing && other.kind === each.kind && fits(other));
    return before.delete(old) && old;
  };
  const now = survey().map((each) => ({ ...each, old: claim(each, (other) => other.place === each.place) }));
  for (const each of wasEmpty ? [] : now) {
    const old = each.old || claim(each, () => each.place);
    const [dx, dy] = [0, 1].map((n) => (old ? old.at[n] - each.at[n] : 0));
    if (!old) each.element.animate({ opacity: [0, 1], ...(each.kind === "g" ? {} : { transform: ["scale(.6)", "none"] }) }, TIMING);
    else if (each.place && Math.hypot(dx, dy) > 12) each.element.animate({ transform: [`translate(${dx}px, ${dy}px)`, "none"] }, TIMING);
  }
}
