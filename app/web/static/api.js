// Calls to the JSON API. The cookie only reads, so a write carries the key that this browser keeps.

export const keptKey = () => localStorage.getItem("arena.key");

export class Refusal extends Error {
  constructor(problem) {
    super(problem.detail);
    this.problem = problem;
  }
}

export async function call(method, address, { body, key = keptKey(), headers = {} } = {}) {
  if (key && method !== "GET") headers.Authorization = `Bearer ${key}`;
  if (body) headers["Content-Type"] = "application/json";
  const response = await fetch(address, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Refusal({ detail: "the server cannot be reached: try again" });
  });
  const answer = await response.json().catch(() => ({ detail: `the server answered ${response.status}` }));
  if (response.status === 401 && !key) answer.detail = "sign in first";
  if (!response.ok) throw new Refusal(answer);
  return answer;
}

export async function signIn(key) {
  await call("POST", "/session", { key });
  localStorage.setItem("arena.key", key);
}

export async function signOut() {
  await call("DELETE", "/session");
  localStorage.removeItem("arena.key");
}

// An open stream takes one of the browser's six connections, so a hidden tab gives its own up.
export function follow(address, onEvent, onConnection = () => {}) {
  let source, retry;
  const pause = () => (source?.close(), clearTimeout(retry));
  const connect = () => {
    pause();
    if (document.hidden) return;
    source = new EventSource(address);
    source.onopen = () => onConnection(true);
    source.onmessage = (event) => onEvent(JSON.parse(event.data));
    source.onerror = () => {
      onConnection(false);
      pause();
      retry = setTimeout(connect, 3000);
    };
  };
  document.addEventListener("visibilitychange", connect);
  connect();
  return () => (pause(), document.removeEventListener("visibilitychange", connect));
}
