// Stepping through a table: the trellis beside the working of one cell.

import { all, byId } from "./dom.js";
import { state } from "./state.js";

let stops = 1;
let drawn;
let goTo;

export function startStepper(onChange) {
  goTo = (stop) => {
    state.stop = Math.max(0, Math.min(stop, stops - 1));
    onChange();
  };
  const moves = { first: () => 0, back: () => state.stop - 1, next: () => state.stop + 1, last: () => Infinity };
  for (const [id, move] of Object.entries(moves)) byId(id).onclick = () => goTo(move());
  const keys = { Home: moves.first, ArrowLeft: moves.back, ArrowRight: moves.next, End: moves.last };
  addEventListener("keydown", (event) => {
    const isTaken = event.altKey || event.metaKey || event.target.closest("input, select, textarea");
    if (state.mode !== "step" || isTaken || !keys[event.key]) return;
    event.preventDefault();
    goTo(keys[event.key]());
  });
}

function draw({ svg, cells, labels }) {
  byId("trellis").innerHTML = drawn = svg;
  byId("trellis").firstElementChild.setAttribute("role", "group");
  cells.forEach((key, stop) => {
    const node = byId("trellis").querySelector(`[data-key="cell ${key}"]`);
    node.setAttribute("role", "button");
    node.setAttribute("tabindex", "0");
    node.setAttribute("aria-label", labels[stop]);
    node.onclick = () => goTo(stop);
    node.onkeydown = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), goTo(stop));
  });
}

export function showStep(reply) {
  ({ stop: state.stop, stops } = reply);
  if (reply.svg !== drawn) draw(reply);
  const done = new Set(reply.cells.slice(0, reply.stop + 1));
  for (const node of all("[data-key]", byId("trellis"))) {
    const [kind, ...keys] = node.dataset.key.split(" ");
    const isAmong = (list) => keys.every((key) => list.includes(key));
    node.setAttribute("class", kind);
    node.classList.toggle("later", !keys.every((key) => done.has(key)));
    for (const mark of ["current", "reads"]) node.classList.toggle(mark, kind === "cell" && isAmong(reply[mark]));
    node.classList.toggle("on-path", isAmong(reply.path));
  }
  byId("trellis").querySelector(".current")?.scrollIntoView({ block: "nearest", inline: "center" });
  byId("derivation").innerHTML = reply.html;
  byId("position").textContent = `Step ${reply.stop + 1} of ${stops}`;
  for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", reply.stop === 0);
  for (const id of ["next", "last"]) byId(id).setAttribute("aria-disabled", reply.stop === stops - 1);
}
