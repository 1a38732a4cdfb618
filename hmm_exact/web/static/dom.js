export const byId = (id) => document.getElementById(id);
export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

// Children are nodes or plain text, so a user's name can never become markup.
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter((child) => child !== null));
  return node;
}

export function grid(caption, head, rows) {
  const header = element("tr", {}, element("td"), head.map((cell) => element("th", { scope: "col" }, cell)));
  const lines = rows.map(([label, ...cells]) =>
    element("tr", {}, element("th", { scope: "row" }, label), cells.map((cell) => element("td", {}, cell))),
  );
  return element("div", { class: "grid" }, element("table", {}, element("caption", {}, caption), header, lines));
}

export function fill(select, choices) {
  select.replaceChildren(...choices.map(([value, text]) => element("option", { value }, text ?? value)));
}

// Replaces what is inside, and keeps the focus on the field that had it.
export function rebuild(root, children) {
  const key = root.contains(document.activeElement) && document.activeElement.dataset.focus;
  root.replaceChildren(...children);
  if (key) all("[data-focus]", root).find((node) => node.dataset.focus === key)?.focus();
}

let fading;
export function announce(text) {
  byId("status").textContent = text;
  clearTimeout(fading);
  fading = setTimeout(() => (byId("status").textContent = ""), 5000);
}
