// The undo history of a drawing, persisted in `localStorage`.
//
// Each entry is `{ draft, base }`. `base` holds the key hashes of the file version that the draft
// derives from, so a save after an undo still distinguishes our edits from changes made on disk.
//
// A record outlives an upgrade of the editor, so the keys that `storeRecord` writes must not change.

import { showNotice } from "./dom.js";

const MAX_STORED_STEPS = 30;
const KEY_PREFIX = "puzzleproof-drawing-";
const isJsonEqual = (first, second) => JSON.stringify(first) === JSON.stringify(second);

/** Return a summary of each drawing in the browser's storage, by drawing ID. */
export function listStoredDrawings() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(KEY_PREFIX));
    return Object.fromEntries(
      keys.map((key) => {
        const { identity, locator, isUnsaved } = JSON.parse(localStorage.getItem(key));
        return [key.slice(KEY_PREFIX.length), { identity, locator, isUnsaved }];
      }),
    );
  } catch {
    return {}; // `storeRecord` notifies the user if storage is disabled.
  }
}

/** Store `value` under `key`. If the quota is exceeded, evict the records of saved drawings first. */
function storeWithEviction(key, value) {
  try {
    localStorage.setItem(key, value);
  } catch {
    for (const [drawingId, { isUnsaved }] of Object.entries(listStoredDrawings())) {
      if (!isUnsaved) localStorage.removeItem(KEY_PREFIX + drawingId);
    }
    localStorage.setItem(key, value);
  }
}

export class History {
  /** `documentInfo` is the server's response to "open". */
  constructor(documentInfo) {
    const { drawingId, identity, locator, saved, latest } = documentInfo;
    Object.assign(this, { storageKey: KEY_PREFIX + drawingId, identity, locator, saved });
    this.entries = [saved ?? latest];
    this.index = 0;
    this.pending = []; // The actions, `{ edit, gesture, base }` or `{ steps }`, that await a response.
    this.isOffline = false; // Whether the last request failed, so that no tab is sending `pending`.
    this.loadRecord();
    // The server also holds the latest drawing, for a browser that has no record of it.
    if (latest?.isUnsaved && !this.pending.length) {
      if (!this.entries.some(({ draft }) => isJsonEqual(draft, latest.draft))) this.addEntry(latest);
    }
    const wasSaved = this.isSaved;
    const hasDiskChanged = this.saved?.draft.toml !== saved?.draft.toml;
    Object.assign(this, { locator, saved });
    if (!saved) showNotice("This drawing's puzzle was not found in the file. Save can add it.");
    else if (wasSaved || this.isSaved) this.#adoptSavedVersion();
    else if (hasDiskChanged) showNotice("Your unsaved drawing is back. The file has changed; Save merges both.");
    else showNotice("Your unsaved drawing is back.");
  }

  get entry() {
    return this.entries[this.index];
  }

  get draft() {
    return this.entry.draft;
  }

  get isSaved() {
    const hasPendingChange = this.pending.some(({ edit, steps }) => edit || steps);
    return !hasPendingChange && this.draft.toml === this.saved?.draft.toml;
  }

  /** Add an entry after the current one, or replace that if it belongs to the same `gesture`. */
  addEntry({ draft, base }, gesture) {
    if (isJsonEqual(draft, this.draft)) {
      this.entries[this.index] = { draft, base };
      return;
    }
    if (!gesture || gesture !== this.gesture) this.index += 1;
    this.gesture = gesture;
    this.entries.splice(this.index, Infinity, { draft, base });
  }

  /** Advance each base past the keys that this save wrote, so that undoing them is an edit. */
  recordSave({ saved, locator, draftHashes }) {
    const previousBase = this.entry.base;
    const keys = Object.keys({ ...previousBase, ...saved.base });
    const writtenKeys = keys.filter((key) => draftHashes[key] === saved.base[key]);
    this.entries = this.entries.map(({ draft, base }) => {
      const advancedKeys = writtenKeys.filter((key) => base[key] === previousBase[key]);
      const updates = Object.fromEntries(advancedKeys.map((key) => [key, saved.base[key]]));
      return { draft, base: { ...base, ...updates } }; // JSON omits a key whose value is undefined.
    });
    Object.assign(this, { saved, locator, gesture: undefined });
    this.#adoptSavedVersion();
    this.storeRecord();
  }

  #adoptSavedVersion() {
    const { draft, base } = this.saved;
    // With equal TOML, the current draft is retained for its locks and symmetry.
    this.addEntry({ draft: draft.toml === this.draft.toml ? this.draft : draft, base });
  }

  canMove(steps) {
    return this.index + steps in this.entries;
  }

  moveIndex(steps) {
    if (this.canMove(steps)) this.index += steps;
    this.gesture = undefined;
  }

  loadRecord() {
    try {
      const { isUnsaved: _, at = this.index, ...state } = JSON.parse(localStorage.getItem(this.storageKey)) ?? {};
      Object.assign(this, state, { index: at });
    } catch {
      // `storeRecord` notifies the user if storage is disabled.
    }
  }

  storeRecord() {
    const { identity, locator, pending, saved, isOffline } = this;
    const state = { identity, locator, pending, saved, isOffline, isUnsaved: !this.isSaved };
    for (const steps of [MAX_STORED_STEPS, 0]) {
      const start = Math.max(0, this.index - steps);
      const entries = this.entries.slice(start, this.index + steps + 1);
      try {
        storeWithEviction(this.storageKey, JSON.stringify({ ...state, entries, at: this.index - start }));
        return;
      } catch {
        // The quota may be too small for the history, but large enough for the current entry.
      }
    }
    showNotice("This browser cannot store your drawing, so save it before you stop the editor.", true);
  }

  deleteRecord() {
    try {
      localStorage.removeItem(this.storageKey);
    } catch {
      // With storage disabled, there is no record.
    }
  }
}
