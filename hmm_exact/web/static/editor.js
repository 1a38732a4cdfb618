// The grids of the problem, with their totals and their errors.

import { all, byId, element, grid, rebuild } from "./dom.js";
import { read, state, write } from "./state.js";

let changed;

export function startEditor(onChange) {
  changed = onChange;
  byId("problem").addEventListener("input", ({ target }) => {
    const field = target.dataset.field;
    if (!field) return;
    write(field, target.value);
    if (/^(states|symbols)\./.test(field)) relabel();
    changed();
  });
}

const input = (field, kind = "") =>
  element("input", { "data-field": field, "data-focus": field, class: kind, spellcheck: "false", autocomplete: "off" });
const cells = (field, names) => names.map((_, n) => input(`${field}.${n}`));
const total = (field) => element("span", { class: "total", "data-total": field });
const nameOf = (n) => element("span", { "data-name": `states.${n}` });

function button(text, change, attributes = {}) {
  const onclick = () => {
    change(state.problem);
    showProblem();
    changed({ asNewEntry: true });
  };
  return element("button", { type: "button", "data-focus": text, onclick, ...attributes }, text);
}

function named(list, n, remove) {
  const isOnly = state.problem[list].length === 1;
  const cross = button("×", (problem) => remove(problem, n), { class: "remove", "data-remove": `${list}.${n}` });
  return element("span", { class: "name-cell" }, input(`${list}.${n}`, "name"), isOnly ? null : cross);
}

function unused(names, stem) {
  let number = names.length + 1;
  while (names.includes(stem + number)) number++;
  return stem + number;
}

const rowsByState = (p) => [p.start, ...p.transitions, ...(p.end ? [p.end] : [])];

function addState(p) {
  for (const row of rowsByState(p)) row.push("");
  p.states.push(unused(p.states, "S"));
  p.transitions.push(p.states.map(() => ""));
  p.emissions.push(p.symbols.map(() => ""));
}

function removeState(p, n) {
  for (const list of [...rowsByState(p), p.states, p.transitions, p.emissions]) list.splice(n, 1);
  state.answers = {}; // they are kept by position
}

function addSymbol(p) {
  p.symbols.push(unused(p.symbols, "s"));
  for (const row of p.emissions) row.push("");
}

function removeSymbol(p, n) {
  for (const list of [p.symbols, ...p.emissions]) list.splice(n, 1);
}

function toggle(text, isOn, change) {
  const box = element("input", { type: "checkbox", "data-focus": text });
  box.checked = isOn;
  box.onchange = () => {
    change(box.checked);
    showProblem();
    changed({ asNewEntry: true });
  };
  return element("label", { class: "inline" }, box, text);
}

export function showProblem() {
  const p = state.problem;
  const field = (...children) => element("div", { class: "field" }, children);
  const stopping = (n) => (p.end ? [input(`end.${n}`)] : []);
  rebuild(byId("grids"), [
    field(
      grid(
        p.first === "prior" ? "States, and the prior at t = 0" : "States, and the start",
        p.states.map((_, n) => named("states", n, removeState)),
        [[p.first, ...cells("start", p.states), total("start")]],
      ),
    ),
    field(
      grid(
        "Transitions, from row to column",
        [...p.states.map((_, n) => nameOf(n)), ...(p.end ? ["end"] : [])],
        p.states.map((_, n) => [nameOf(n), ...cells(`transitions.${n}`, p.states), ...stopping(n), total(`transitions.${n}`)]),
      ),
    ),
    field(
      p.symbols.length === 0 ? null : grid(
        "Symbols, and the emissions",
        p.symbols.map((_, n) => named("symbols", n, removeSymbol)),
        p.states.map((_, n) => [nameOf(n), ...cells(`emissions.${n}`, p.symbols), total(`emissions.${n}`)]),
      ),
    ),
    element(
      "div",
      { class: "buttons" },
      button("Add a state", addState),
      button("Add a symbol", addSymbol),
      toggle("Prior at t = 0", p.first === "prior", (isOn) => (p.first = isOn ? "prior" : "start")),
      toggle("End probability", Boolean(p.end), (isOn) => (p.end = isOn ? p.states.map(() => "") : null)),
    ),
  ]);
  for (const node of all("[data-field]", byId("problem"))) node.value = read(node.dataset.field);
  byId("more-details").open ||= Boolean(p.more);
  relabel();
}

function relabel() {
  const { states, symbols, first } = state.problem;
  const labels = {
    states: (i) => `Name of state ${i + 1}`,
    symbols: (i) => `Name of symbol ${i + 1}`,
    start: (i) => `${first} ${states[i]}`,
    end: (i) => `End after ${states[i]}`,
    transitions: (i, j) => `From ${states[i]} to ${states[j]}`,
    emissions: (i, j) => `${states[i]} emits ${symbols[j]}`,
  };
  for (const node of all("[data-field]", byId("grids"))) {
    const [key, ...indices] = node.dataset.field.split(".");
    node.setAttribute("aria-label", labels[key](...indices.map(Number)));
    if (node.classList.contains("name")) node.style.width = `max(3.3rem, ${Math.min(node.value.length, 14) + 2}ch)`;
  }
  for (const node of all("[data-name]")) node.textContent = read(node.dataset.name);
  for (const node of all("[data-remove]")) node.setAttribute("aria-label", `Remove ${read(node.dataset.remove)}`);
}

export function showChecks({ totals = {}, error, field }) {
  for (const node of all("[data-total]")) {
    const sum = totals[node.dataset.total];
    node.textContent = sum ? `= ${sum.text}${sum.is_one ? " ✓" : ""}` : "";
    node.classList.toggle("off", Boolean(sum && !sum.is_one));
  }
  byId("field-error")?.remove();
  const culprits = all("[data-field]").filter(({ dataset }) => error && `${dataset.field}.`.startsWith(`${field}.`));
  for (const node of all("[data-field]")) {
    node.setAttribute("aria-invalid", culprits.includes(node));
    node.setAttribute("aria-describedby", culprits.includes(node) ? "field-error" : "");
  }
  culprits[0]?.closest(".field, .controls").append(element("p", { id: "field-error", class: "error" }, error));
}
