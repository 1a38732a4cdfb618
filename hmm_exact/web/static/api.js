// The page's only way to the package: one function from request to reply.

export async function call(request, signal) {
  try {
    const response = await fetch("api", { method: "POST", body: JSON.stringify(request), signal });
    return await response.json();
  } catch {
    return { error: "There is no answer from hmm-exact. Is it still running?", field: "" };
  }
}

// Calls of which only the newest counts: one that has been overtaken gives null.
export function newestOnly() {
  let running;
  return async (request) => {
    running?.abort();
    const mine = (running = new AbortController());
    const reply = await call(request, mine.signal);
    return mine === running ? reply : null;
  };
}
