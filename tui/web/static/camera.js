// Zooming and panning a board, and keeping the player's piece in sight.

import { byId, html } from "./dom.js";

const SMALLEST = matchMedia("(pointer: coarse)").matches ? 0.6 : 0.42; // Pixels to a unit of the board.
const CLOSE = 0.68;
const LARGEST = 2.2;
const cameras = new Map(); // By the board's title, so that they outlast a redraw.
let shown = [];

export const forgetBoards = () => (shown = []);
export const fitBoards = () => shown.forEach((fit) => fit());

// `follow` is the point to keep in sight, and `news` differs whenever that should be done again.
export function withCamera(picture, title, [width, height], follow, news) {
  if (!cameras.has(title)) cameras.set(title, { x: width / 2, y: height / 2, zoom: 0 });
  const camera = cameras.get(title);
  let [across, down, whole] = [1, 1, 1];
  const scale = () => Math.max(whole, Math.min(camera.zoom || (whole < SMALLEST ? CLOSE : whole), LARGEST));

  function show() {
    const [wide, tall] = [across / scale(), down / scale()];
    const within = (at, seen, all) => (seen >= all ? all / 2 : Math.max(seen / 2, Math.min(at, all - seen / 2)));
    [camera.x, camera.y] = [within(camera.x, wide, width), within(camera.y, tall, height)];
    picture.setAttribute("viewBox", `${camera.x - wide / 2} ${camera.y - tall / 2} ${wide} ${tall}`);
    picture.classList.toggle("zoomed", scale() > whole);
  }

  function zoom(by) {
    camera.zoom = scale() * by;
    show();
  }

  function fit() {
    const [panels, legend] = [byId("panels"), frame.nextElementSibling];
    across = frame.clientWidth;
    if (!across) return;
    const room = panels.clientHeight - 24 - Math.min(legend?.offsetHeight ?? 0, panels.clientHeight / 8);
    down = Math.max(140, Math.min(room, height * Math.min(across / width, 1.7)));
    whole = Math.min(across / width, down / height);
    picture.style.height = `${down}px`;
    const isFar = follow && (Math.abs(follow[0] - camera.x) > across / scale() / 4 || Math.abs(follow[1] - camera.y) > down / scale() / 4);
    if (isFar && camera.news !== `${news} ${down}`) [camera.x, camera.y] = follow;
    camera.news = `${news} ${down}`;
    show();
  }

  const fingers = new Map();
  let dragged = 0;
  const spread = () => Math.hypot(...[0, 1].map((n) => [...fingers.values()].reduce((gap, at) => at[n] - gap, 0)));
  picture.addEventListener("pointerdown", (event) => {
    if (!fingers.size) dragged = 0;
    fingers.set(event.pointerId, [event.clientX, event.clientY]);
  });
  picture.addEventListener("pointermove", (event) => {
    const [was, before] = [fingers.get(event.pointerId), spread()];
    if (!was) return;
    fingers.set(event.pointerId, [event.clientX, event.clientY]);
    const [right, lower] = [event.clientX - was[0], event.clientY - was[1]];
    dragged += Math.hypot(right, lower);
    [camera.x, camera.y] = [camera.x - right / scale() / fingers.size, camera.y - lower / scale() / fingers.size];
    if (fingers.size === 2) zoom(spread() / before);
    else show();
  });
  for (const name of ["pointerup", "pointercancel", "pointerleave"]) picture.addEventListener(name, (event) => fingers.delete(event.pointerId));
  picture.addEventListener("click", (event) => dragged > 8 && event.stopPropagation(), true);
  picture.addEventListener("wheel", (event) => event.ctrlKey && (event.preventDefault(), zoom(event.deltaY < 0 ? 1.1 : 0.9)));
  picture.addEventListener("focusin", (event) => {
    if (fingers.size || !event.target.dataset.centre) return;
    [camera.x, camera.y] = event.target.dataset.centre.split(",").map(Number);
    show();
  });

  const button = (text, name, by) => html("button", { "aria-label": name, "data-key": `${title} ${name}`, click: () => zoom(by) }, text);
  const frame = html("div", { class: "board" }, picture, html("div", { class: "zoom" }, button("+", "Zoom in", 1.4), button("−", "Zoom out", 1 / 1.4)));
  shown.push(fit);
  return frame;
}
