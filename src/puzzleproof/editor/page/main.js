// The entry point: it opens the document, and connects the modules of the page.

import { addActionListeners } from "./actions.js";
import { postJson } from "./api.js";
import { board } from "./board.js";
import { guardDoubleClicks } from "./clicks.js";
import { showError } from "./dom.js";
import { clearFindings, showFindings } from "./findings.js";
import { listStoredDrawings } from "./history.js";
import { addKeyListeners, showKeypad } from "./keys.js";
import { addSaveListeners, showFileState } from "./saving.js";
import { Session } from "./session.js";
import { addSettingListeners, showSettings } from "./settings.js";
import { addPointerListeners, showTools } from "./tools.js";

function startSession(documentInfo) {
  const session = new Session(documentInfo, {
    onStale(error) {
      clearFindings(error);
      if (error) showFileState(session);
    },
    onView(view) {
      board.setView(view);
      showTools(view);
      showKeypad(session, view);
      showSettings(session, view);
      showFileState(session);
    },
    onIdle: (view, signal) => showFindings(session, view, signal),
  });
  addPointerListeners(session);
  addKeyListeners(session);
  addSettingListeners(session);
  addActionListeners(session);
  addSaveListeners(session);
  if (documentInfo.file) document.title = `${documentInfo.file} – puzzleproof`;
  // A reload must open the same drawing, even if its index in the file has changed.
  history.replaceState(null, "", `?drawing=${documentInfo.drawingId}`);
  session.refreshView();
}

guardDoubleClicks();
// A page from the back-forward cache has missed `storage` events, so its history is stale.
addEventListener("pageshow", (event) => {
  if (event.persisted) location.reload();
});

const query = new URLSearchParams(location.search);
const selection = { index: Number(query.get("puzzle")), drawingId: query.get("drawing") };
postJson("open", { ...selection, stored: listStoredDrawings() }).then(startSession, (error) => {
  clearFindings(error);
  showError(error);
});
