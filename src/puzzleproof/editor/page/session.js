// Sends edits in order, one request at a time. Queued edits of one gesture share a request.

import { OfflineError, postJson } from "./api.js";
import { clearNotice, formatSentence, showError, showNotice } from "./dom.js";
import { History } from "./history.js";

/** Return the leading `actions` that belong to one gesture, or else the first action alone. */
function getNextBatch(actions) {
  const { gesture } = actions[0];
  if (!gesture) return actions.slice(0, 1);
  const end = actions.findIndex((action) => action.gesture !== gesture);
  return actions.slice(0, end < 0 ? actions.length : end);
}

export class Session {
  #lastTask = Promise.resolve();
  #boardController = new AbortController();
  /** The promise of the `#flushActions` call that is queued or running, if there is one. */
  activeFlush;

  /**
   * `documentInfo` is the server's response to "open". The session calls `onStale(error)` when the
   * displayed board becomes out of date, `onView(view)` with each new board, and
   * `onIdle(view, signal)` when no action is pending.
   */
  constructor(documentInfo, { onView, onStale, onIdle }) {
    Object.assign(this, { documentInfo, onView, onStale, onIdle, history: new History(documentInfo) });
    // Another tab on the same puzzle shares its history.
    addEventListener("storage", (event) => {
      if (event.key !== this.history.storageKey || this.activeFlush) return;
      this.history.loadRecord();
      // The other tab is sending its pending actions, unless it is offline.
      if (!this.history.isOffline) this.history.pending = [];
    });
    addEventListener("focus", () => {
      const { draft, pending } = this.history;
      if (this.view && (pending.length || this.view.draft.toml !== draft.toml)) this.refreshView();
    });
  }

  /** A signal that aborts as soon as the board changes, so that no stale result is displayed. */
  get signal() {
    return this.#boardController.signal;
  }

  /** Queue `edit`. Edits with the same `gesture` ID, such as those of a drag, are one undo step. */
  applyEdit(edit, gesture) {
    if (!gesture || gesture !== this.history.gesture) clearNotice();
    this.#enqueueAction({ edit, gesture });
  }

  /** Undo if `steps` is -1, and redo if it is 1. */
  moveInHistory(steps) {
    clearNotice();
    this.#enqueueAction({ steps });
  }

  refreshView() {
    this.#enqueueAction({ steps: 0 });
  }

  /** Replace the drawing with the puzzle as it was opened or saved. */
  revertDrawing() {
    const { draft, base } = this.history.saved;
    clearNotice();
    this.#enqueueAction({ edit: { do: "become", other: draft }, base });
  }

  /** Return the request fields that identify a history `entry` and its instance in the file. */
  describeDrawing(entry = this.history.entry) {
    const { draft, base } = entry;
    return { draft, base, drawingId: this.documentInfo.drawingId, locator: this.history.locator };
  }

  /** Run `task` after all earlier edits and saves, and before any later one. */
  enqueueTask(task) {
    const result = this.#lastTask.then(task);
    this.#lastTask = result.catch(() => {}); // The caller handles the rejection of `result`.
    return result;
  }

  /** Return the view once it includes every queued edit. */
  async waitForView() {
    await this.activeFlush;
    if (this.history.pending.length) throw new OfflineError();
    return this.view;
  }

  #enqueueAction(action) {
    this.#boardController.abort();
    this.onStale();
    this.history.pending.push(action);
    this.history.isOffline = false;
    this.history.storeRecord();
    this.activeFlush ??= this.enqueueTask(() => this.#flushActions()).finally(() => {
      this.activeFlush = undefined;
    });
  }

  /** Send the pending actions until none remains or the server is offline. */
  async #flushActions() {
    const { history } = this;
    while (history.pending.length) {
      const batch = getNextBatch(history.pending);
      const entry = history.entries[history.index + (batch[0].steps ?? 0)] ?? history.entry;
      try {
        await this.#sendBatch(batch, entry);
      } catch (error) {
        if (error instanceof OfflineError) {
          history.isOffline = true;
          history.storeRecord();
          return this.onStale(error);
        }
        this.#handleBatchError(error, entry);
      }
      history.pending.splice(0, batch.length);
      history.storeRecord();
      if (this.view) this.onView(this.view);
    }
    this.#boardController = new AbortController();
    if (this.view) this.onIdle(this.view, this.signal);
  }

  /** Apply `batch` to the history `entry`, and record the result. */
  async #sendBatch(batch, entry) {
    const [firstAction] = batch;
    const base = firstAction.base ?? entry.base;
    const edits = batch.flatMap((action) => action.edit ?? []);
    this.view = await postJson("edit", { ...this.describeDrawing(entry), base, edits });
    if (firstAction.edit) this.history.addEntry({ draft: this.view.draft, base }, firstAction.gesture);
    else this.history.moveIndex(firstAction.steps);
    if (this.view.rejection) showNotice(formatSentence(this.view.rejection), true);
    else if (this.view.dataLoss) showNotice(this.view.dataLoss);
  }

  #handleBatchError(error, entry) {
    const { history } = this;
    showError(error);
    // A stored drawing may need a plugin that this server has not loaded. It stays in the history.
    if (!this.view && history.saved && entry.draft.toml !== history.saved.draft.toml) {
      showNotice(`${formatSentence(error.message)} The stored drawing is not shown; Undo retries it.`, true);
      history.addEntry(history.saved);
      history.pending.push({ steps: 0 });
    }
  }
}
