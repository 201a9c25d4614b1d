// One request, and its answer as JSON.

export class Refusal extends Error {
  constructor(problem) {
    super(problem.detail);
    this.problem = problem;
  }
}

export async function request(method, address, { body, key, headers = {} } = {}) {
  if (key) headers.Authorization = `Bearer ${key}`;
  if (body) headers["Content-Type"] = "application/json";
  const response = await fetch(address, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Refusal({ detail: "the server cannot be reached: try again" });
  });
  const answer = await response.json().catch(() => ({ detail: `the server answered ${response.status}` }));
  if (response.status === 401 && !key) answer.detail = "sign in first";
  if (!response.ok) throw new Refusal(answer);
  return answer;
}
