// The buttons that import, export, explain or complete a puzzle.

import { fetchJobResult } from "./api.js";
import { clearNotice, createElement, getElement, showError, showNotice } from "./dom.js";
import { isFieldOrDialogEvent } from "./keys.js";
import { mountStepper } from "./stepper.js";

const OBJECT_URL_LIFETIME_MS = 60_000;
const DOWNLOADS = {
  puzzle: { suffix: ".svg", job: "image" },
  solution: { suffix: "-solution.svg", job: "image", options: { solved: true } },
  certificate: { suffix: ".cert", job: "certificate" },
};

let jobController;

function downloadText(fileName, text) {
  const href = URL.createObjectURL(new Blob([text]));
  createElement("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), OBJECT_URL_LIFETIME_MS);
}

/** Return the result of `job`. An edit, or another call of this function, aborts it. */
async function runExclusiveJob(session, job, options, progressText) {
  const { draft } = await session.waitForView();
  jobController?.abort();
  jobController = new AbortController();
  showNotice(progressText);
  const signal = AbortSignal.any([session.signal, jobController.signal]);
  const result = await fetchJobResult(job, draft, signal, options);
  clearNotice();
  return result;
}

async function copyLink(session) {
  const { link } = await session.waitForView();
  if (link.error) throw new Error(link.error);
  await navigator.clipboard.writeText(link.url);
  showNotice("The puzz.link link is copied.");
}

async function startDownload(session, { target: { value: format } }) {
  if (!format) return;
  getElement("downloads").hidePopover();
  // TOML needs no request, so it can be downloaded after the server has stopped.
  if (format === "toml") {
    await session.activeFlush;
    return downloadText(`${session.view.fileStem}.toml`, session.history.draft.toml);
  }
  const { suffix, job, options } = DOWNLOADS[format];
  const { text, message } = await runExclusiveJob(session, job, options, "Preparing the download…");
  downloadText(session.view.fileStem + suffix, text);
  if (message) showNotice(`The certificate shows that ${message}.`);
}

async function completeDraft(session) {
  const difficulty = getElement("difficulty").value || null;
  const progressText = "Completing the draft… An edit stops it.";
  const { draft } = await runExclusiveJob(session, "completion", { difficulty }, progressText);
  session.applyEdit({ do: "become", other: draft });
  showNotice("The draft is complete. Undo takes it back.");
}

async function showExplanation(session) {
  const { svg, steps } = await runExclusiveJob(session, "explanation", {}, "Working out the steps…");
  const dialog = getElement("explanation");
  dialog.showModal();
  dialog.onclose = mountStepper(getElement("stepper"), svg, steps, { keys: dialog }).destroy;
}

export function addActionListeners(session) {
  const actions = { copy: copyLink, downloads: startDownload, complete: completeDraft, explain: showExplanation };
  for (const [id, action] of Object.entries(actions)) {
    getElement(id).onclick = (event) =>
      action(session, event).catch((error) => {
        if (error.name !== "AbortError") showError(error);
      });
  }

  const pasteText = (text) => session.applyEdit({ do: "paste", text });
  getElement("open-paste").onclick = () => getElement("paste").showModal();
  getElement("paste").onsubmit = ({ submitter }) => {
    if (submitter.value) pasteText(getElement("pasted").value);
    getElement("pasted").value = "";
  };
  addEventListener("paste", (event) => {
    if (!isFieldOrDialogEvent(event)) pasteText(event.clipboardData.getData("text"));
  });
}
