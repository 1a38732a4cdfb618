// Bringing a model in, and taking results away.

import { call } from "./api.js";
import { announce, element } from "./dom.js";

const NAMES = { pdf: "solution.pdf", model: "model.yaml", sheet: "answers.yaml", latex: "solution.tex" };

export function contentOf(file) {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve({ name: file.name, bytes: reader.result?.split("base64,")[1] ?? "" });
    reader.readAsDataURL(file.slice(0, 4_000_000)); // enough for the server to refuse a larger one
  });
}

export async function takeAway(kind, request) {
  const reply = await call({ ...request, action: "export", kind });
  if (reply.error) return announce(reply.error);
  const blob = new Blob([Uint8Array.from(atob(reply.bytes), (character) => character.charCodeAt(0))]);
  if (kind === "latex") {
    try {
      await navigator.clipboard.writeText(await blob.text());
      return announce("The LaTeX is on the clipboard.");
    } catch {
      announce("The browser keeps the clipboard closed, so here is the LaTeX as a file.");
    }
  }
  const href = URL.createObjectURL(blob);
  element("a", { href, download: NAMES[kind] }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
