// Displays the verdict, the solution count or the conflict, redundant clues, the grade, and fixes.

import { iterJobMessages } from "./api.js";
import { board } from "./board.js";
import { createButton, createElement, formatSentence, getElement, setTextItems } from "./dom.js";

const DEBOUNCE_MS = 120; // The delay before the job "findings", so that rapid edits do not start it.
const HEADLINES = {
  working: "Still working…",
  unique: "Exactly one solution",
  multiple: "Several solutions",
  none: "No solution",
  timeout: "Out of time: no verdict",
  failed: "No verdict",
};

let findings = {}; // The merged messages of the jobs for the current board.
let previewedFix;

const isPreviewed = (fix) => previewedFix?.description === fix.description;

function showVerdict(verdict, headline = HEADLINES[verdict]) {
  getElement("verdict").dataset.verdict = verdict;
  getElement("headline").textContent = headline;
}

function showBoard(fix = previewedFix) {
  getElement("board").classList.toggle("previewing", Boolean(fix));
  board.showSvg(fix?.svg ?? findings.svg ?? board.view.svg, fix ? [] : findings.redundantCells);
}

function createFixItem(session, fix) {
  const togglePreview = () => {
    previewedFix = isPreviewed(fix) ? undefined : fix;
    for (const button of getElement("fixes").querySelectorAll("[aria-pressed]")) button.ariaPressed = false;
    previewButton.ariaPressed = Boolean(previewedFix);
    showBoard();
    if (previewedFix) getElement("board").scrollIntoView({ block: "nearest", behavior: "smooth" });
  };
  const applyFix = () => session.applyEdit({ do: "become", other: fix.draft });
  const previewButton = createButton("Preview", togglePreview, { ariaPressed: isPreviewed(fix) });
  const applyButton = createButton("Apply", applyFix, { className: "primary" });
  const hoverListeners = { onpointerenter: () => showBoard(fix), onpointerleave: () => showBoard() };
  const description = createElement("span", hoverListeners, formatSentence(fix.description));
  return createElement("li", {}, description, previewButton, applyButton);
}

function showFixes(session, fixes) {
  if (!fixes.some(isPreviewed)) previewedFix = undefined;
  getElement("fixes-title").hidden = !fixes.length;
  getElement("fixes").replaceChildren(...fixes.map((fix) => createFixItem(session, fix)));
}

function showDetails() {
  const { grade, notes = [], lines = [], conflict = [], claim } = findings;
  getElement("grade").textContent = grade ? `${grade.difficulty}\nscore ${grade.score}` : "";
  setTextItems("lines", "p", [...lines, ...notes.map(formatSentence)]);
  setTextItems("conflict", "li", conflict);
  getElement("claim").hidden = !claim;
  getElement("claim-text").textContent = claim ? `The stored claim fails: ${claim}.` : "";
}

/** Remove the findings of the previous board. With an `error`, no new verdict will arrive. */
export function clearFindings(error) {
  const isBoardAnnotated = findings.svg || findings.fixes;
  findings = {};
  showVerdict(error ? "failed" : "working");
  showDetails();
  showFixes(undefined, []);
  getElement("progress").textContent = "";
  if (isBoardAnnotated) showBoard();
}

function getFixNote(view) {
  if (findings.verdict === "unique") return "";
  if (!view.canFix) return "No fix is offered: here no clue can be added on its own.";
  return findings.fixNote ?? (findings.fixes?.length ? "" : "No fix was found.");
}

/** Request and display the verdict of `view`, and then its other findings, until `signal` aborts. */
export async function showFindings(session, view, signal) {
  const progress = getElement("progress");
  const showJobMessages = async (job) => {
    for await (const message of iterJobMessages(job, view.draft, signal)) {
      Object.assign(findings, message);
      showVerdict(findings.verdict, findings.headline);
      showDetails();
      if (message.fixes) showFixes(session, message.fixes);
      if (message.svg || message.redundantCells || message.fixes) showBoard();
    }
    signal.throwIfAborted();
  };
  try {
    await showJobMessages("verdict");
    const subject = findings.verdict === "unique" ? "spare clues and the grade" : "the cause and fixes";
    progress.textContent = `Looking for ${subject}…`;
    await new Promise((resolve) => setTimeout(resolve, DEBOUNCE_MS));
    await showJobMessages("findings");
    progress.textContent = getFixNote(view);
  } catch (error) {
    if (signal.aborted) return;
    if (!findings.verdict) showVerdict(error.isTimeout ? "timeout" : "failed");
    progress.textContent = formatSentence(`the search stopped: ${error.message}`);
  }
}
