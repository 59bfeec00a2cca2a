// The Save and Revert buttons, the file's status in the header, and the conflict dialog.

import { postJson } from "./api.js";
import { clearNotice, getElement, showError, showNotice } from "./dom.js";
import { listStoredDrawings } from "./history.js";
import { showMenu } from "./settings.js";

export function showFileState({ documentInfo, history }) {
  const isSaved = history.isSaved && !documentInfo.isNew;
  const otherCount = documentInfo.menu.otherUnsavedCount;
  const suffix = otherCount ? `; ${otherCount} other drawing${otherCount > 1 ? "s" : ""} not saved` : "";
  getElement("file-name").textContent = documentInfo.file ?? "";
  const state = isSaved ? "saved" : "not saved";
  getElement("file-state").textContent = documentInfo.file ? state + suffix : "";
  getElement("revert").hidden = history.isSaved || !history.saved;
  getElement("file-state").classList.toggle("unsaved", !isSaved || otherCount > 0);
}

function showConflict(session, { diskHash, drawing, disk }) {
  const dialog = getElement("save-conflict");
  const conflictType = disk ? "changed" : "missing";
  for (const node of dialog.querySelectorAll("[data-conflict]")) {
    node.hidden = node.dataset.conflict !== conflictType;
  }
  for (const [name, version] of Object.entries({ drawing, disk })) {
    getElement(`${name}-picture`).innerHTML = version?.svg ?? "";
    getElement(`${name}-keys`).textContent = version?.toml ?? "";
  }
  dialog.onsubmit = ({ submitter: { value: choice } }) => {
    if (choice === "discard") discardDrawing(session).catch(showError);
    else if (choice) saveDrawing(session, { choice, diskHash });
  };
  clearNotice();
  dialog.showModal();
}

async function discardDrawing({ documentInfo, history }) {
  await postJson("discard", { drawingId: documentInfo.drawingId });
  history.deleteRecord();
  location.replace(location.pathname);
}

/** Queue a save. `resolution` is the user's choice for the conflict that the last one reported. */
function saveDrawing(session, resolution) {
  const { documentInfo, history } = session;
  const sendRequest = async () => {
    const stored = listStoredDrawings();
    const response = await postJson("save", { ...session.describeDrawing(), stored, resolution });
    if (response.conflict) return showConflict(session, response.conflict);
    Object.assign(documentInfo, { isNew: false, menu: response.menu });
    history.recordSave(response);
    showMenu(documentInfo.menu);
    showFileState(session);
    if (session.view?.draft.toml !== history.draft.toml) session.refreshView();
    showNotice(`Saved ${documentInfo.file}${response.hasDiskChanges ? ", keeping the changes made on disk" : ""}.`);
  };
  session.enqueueTask(sendRequest).catch(showError);
}

export function addSaveListeners(session) {
  getElement("revert").onclick = () => session.revertDrawing();
  getElement("save").hidden = !session.documentInfo.file;
  getElement("save").onclick = () => saveDrawing(session);
}
