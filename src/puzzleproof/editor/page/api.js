// Requests to the server. Paths are relative, so each inherits the token in the page's URL.

import { getElement } from "./dom.js";

export class OfflineError extends Error {
  constructor() {
    super("the editor has stopped");
  }
}

async function sendRequest(path, body, signal) {
  let response;
  try {
    response = await fetch(path, { method: "POST", body: JSON.stringify(body), signal });
  } catch (error) {
    if (signal?.aborted) throw error;
  }
  // Status 403 means that the server was restarted, and has a new token.
  const isOffline = !response || response.status === 403;
  getElement("offline").hidden = !isOffline;
  if (isOffline) throw new OfflineError();
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

export const postJson = async (path, body) => (await sendRequest(path, body)).json();

/** Yield each message of `job`. Aborting `signal` cancels the job, and makes this throw. */
export async function* iterJobMessages(job, draft, signal, options = {}) {
  const response = await sendRequest(job, { draft, options }, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let partialLine = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (partialLine + chunk.value).split("\n");
    partialLine = lines.pop();
    for (const line of lines) {
      signal.throwIfAborted();
      const message = JSON.parse(line);
      if (message.error) throw Object.assign(new Error(message.error), message);
      yield message;
    }
  }
}

/** Return the last message of `job`. */
export async function fetchJobResult(job, draft, signal, options) {
  const messages = await Array.fromAsync(iterJobMessages(job, draft, signal, options));
  signal.throwIfAborted();
  return messages.at(-1);
}
