// Everything that was typed or chosen. The address holds it, so a reload or a bookmark loses nothing.

const defaults = () => ({
  problem: null,
  mode: "solve",
  question: "viterbi",
  options: {},
  table: "viterbi",
  notation: "assignment",
  numbers: "auto",
  stop: 0,
  answers: {},
  paste: "",
});

export const state = defaults();

function isProblem(problem) {
  const rows = [problem.states, problem.symbols, problem.start, ...problem.transitions, ...problem.emissions];
  return rows.every(Array.isArray) && [problem.transitions, problem.emissions].every((t) => t.length === rows[0].length);
}

export function restore() {
  try {
    const saved = JSON.parse(decodeURIComponent(location.hash.slice(1)));
    if (isProblem(saved.problem)) Object.assign(state, defaults(), saved);
  } catch {
    // An address without a problem opens on the first example.
  }
}

let retry;
// A new entry in the history lets the Back button undo a change that replaced the whole problem.
export function remember({ asNewEntry = false } = {}) {
  clearTimeout(retry);
  try {
    history[asNewEntry ? "pushState" : "replaceState"](null, "", "#" + encodeURIComponent(JSON.stringify(state)));
  } catch {
    retry = setTimeout(remember, 1000); // some browsers limit how often the address may change
  }
}

// A field's id is its path in the problem, such as "transitions.0.1".
function locate(field) {
  const path = field.split(".");
  const last = path.pop();
  return [path.reduce((part, key) => part[key], state.problem), last];
}

export function read(field) {
  const [owner, key] = locate(field);
  return owner[key] ?? "";
}

export function write(field, value) {
  const [owner, key] = locate(field);
  owner[key] = value;
}
