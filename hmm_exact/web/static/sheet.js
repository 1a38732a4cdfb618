// The student's own grids, and the marks on them.

import { all, byId, element, grid, rebuild } from "./dom.js";
import { remember, state } from "./state.js";

let layout;

function answerField(id, label) {
  const field = element("input", { "data-answer": id, "data-focus": id, "aria-label": label, "aria-describedby": `mark-${id}`, autocomplete: "off" });
  field.oninput = () => {
    state.answers[id] = field.value;
    showMark(field); // the old mark was for other text
    remember();
  };
  return [field, element("span", { class: "verdict", id: `mark-${id}` })];
}

function showMark(field, [verdict, label] = ["", ""]) {
  field.dataset.verdict = verdict;
  field.nextSibling.textContent = label;
}

function build({ tables, singles, states, seen }) {
  const grids = Object.entries(tables).map(([kind, title]) =>
    grid(
      Object.assign(element("span", { class: "hmm-exact" }), { innerHTML: title }), // MathML
      seen.map((symbol, n) => `t = ${n + 1}, saw ${symbol}`),
      states.map((name, k) => [name, ...seen.map((_, n) => answerField(`${kind}.${k}-${n + 1}`, `${kind} of ${name} at t = ${n + 1}`))]),
    ),
  );
  const fields = Object.entries(singles).map(([id, label]) => element("label", {}, label, answerField(id, label)));
  rebuild(byId("sheet"), [...grids, element("div", { class: "controls" }, fields)]);
}

export function showSheet(reply, marked) {
  const { tables, singles, states, seen } = reply;
  const wanted = JSON.stringify([tables, singles, states, seen]);
  if (wanted !== layout) build(reply);
  layout = wanted;
  for (const field of all("[data-answer]")) {
    const id = field.dataset.answer;
    if (field.value !== (state.answers[id] ?? "")) field.value = state.answers[id] ?? "";
    showMark(field, marked[id] === state.answers[id] ? reply.marks?.[id] : undefined);
  }
  byId("feedback").innerHTML = reply.html ?? "";
  byId("solution").innerHTML = reply.solution ?? "";
}
