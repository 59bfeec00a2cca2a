// Keyboard input, and the on-screen keypad.

import { board } from "./board.js";
import { createButton, getElement } from "./dom.js";

const MULTI_DIGIT_INTERVAL_MS = 1000; // Digits typed within this interval form one clue.
const DIRECTIONS = {
  ArrowUp: { rowDelta: -1, columnDelta: 0, arrowSymbol: "^" },
  ArrowRight: { rowDelta: 0, columnDelta: 1, arrowSymbol: ">" },
  ArrowDown: { rowDelta: 1, columnDelta: 0, arrowSymbol: "v" },
  ArrowLeft: { rowDelta: 0, columnDelta: -1, arrowSymbol: "<" },
};

let lastDigit = {};
let keypadGenre;

function typeKey(session, key) {
  const [cell, time] = [board.selectedCell, performance.now()];
  const isDigit = /^[\d?]$/.test(key);
  const isContinuation = isDigit && lastDigit.cell === cell && time - lastDigit.time < MULTI_DIGIT_INTERVAL_MS;
  const gesture = isContinuation ? lastDigit.gesture : crypto.randomUUID();
  lastDigit = isDigit ? { cell, time, gesture } : {};
  session.applyEdit({ do: "type", cell, key, goes_on: isContinuation }, gesture);
}

/** Move the cursor, or with `hasShift`, toggle a wall or turn an arrow clue. */
function handleArrowKey(session, { rowDelta, columnDelta, arrowSymbol }, hasShift) {
  const { tools, clueKind } = board.view;
  const [row, column] = board.getRowAndColumn(board.selectedCell);
  const neighbour = board.findNearestCell(row + rowDelta, column + columnDelta);
  if (!hasShift) {
    lastDigit = {};
    board.selectCell(neighbour);
    getElement("cursor").scrollIntoView({ block: "nearest", inline: "nearest" });
  } else if (!tools.includes("walls")) {
    if (clueKind === "arrows") typeKey(session, arrowSymbol);
  } else if (neighbour !== board.selectedCell) {
    session.applyEdit({ do: "wall", between: [board.selectedCell, neighbour] });
  }
}

export function showKeypad(session, { keys, genre }) {
  if (keypadGenre === genre) return;
  keypadGenre = genre;
  const buttons = keys.map(({ key, label, name }) =>
    createButton(label, () => typeKey(session, key), { value: key, ariaLabel: name, title: `${name} (${key})` }),
  );
  getElement("keypad").replaceChildren(...buttons);
}

/** Return whether `event` targets a text field or a dialog, and so is not meant for the board. */
export const isFieldOrDialogEvent = (event) =>
  Boolean(event.target.closest?.("input:not([type=checkbox]), textarea, dialog"));

/** Handle `key` with Ctrl or Meta, and return whether it is a shortcut. */
function handleShortcut(session, event, key) {
  if (key === "s") getElement("save").click();
  else if (isFieldOrDialogEvent(event)) return false;
  else if (key === "z") session.moveInHistory(event.shiftKey ? 1 : -1);
  else if (key === "y") session.moveInHistory(1);
  else return false;
  return true;
}

/** Handle `key` without Ctrl or Meta, and return whether it applies to the board. */
function handleBoardKey(session, event, key) {
  if (isFieldOrDialogEvent(event) || event.target.matches("select")) return false;
  const { keys, tools, canPlaceByTap } = board.view;
  const isKeypadKey = keys.some((keypadKey) => keypadKey.key === key);
  const isTapKey = key === " " && canPlaceByTap && event.target === getElement("board");
  if (key in DIRECTIONS) {
    getElement("board").focus({ preventScroll: true });
    handleArrowKey(session, DIRECTIONS[key], event.shiftKey);
  } else if (isKeypadKey || isTapKey) typeKey(session, key);
  else if (key === "l" && tools.includes("lock")) session.applyEdit({ do: "lock", cell: board.selectedCell });
  else return false;
  return true;
}

function normalizeKey(key) {
  if (key === "Backspace") return "Delete";
  return key.length === 1 ? key.toLowerCase() : key;
}

export function addKeyListeners(session) {
  addEventListener("keydown", (event) => {
    if (!board.view || event.altKey) return;
    const handleKey = event.ctrlKey || event.metaKey ? handleShortcut : handleBoardKey;
    if (handleKey(session, event, normalizeKey(event.key))) event.preventDefault();
  });
}
