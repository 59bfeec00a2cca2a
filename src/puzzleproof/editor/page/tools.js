// The pointer tools, for a mouse, a pen or a finger.
//
// A tool's `beginStroke(start, applyEdit)` returns the handlers `onMove(point)` and `onEnd(point)`
// of one stroke. A point is `[row, column]`, and points and distances are measured in cells.

import { board } from "./board.js";
import { createButton, getElement } from "./dom.js";

const TAP_TOLERANCE = 0.22; // The largest distance of a tap from the edge that it selects.
const DRAG_THRESHOLD = 0.65; // The distance from a corner at which a drag advances to the next.

const getDelta = (from, to) => [to[0] - from[0], to[1] - from[1]];
const getDistance = (from, to) => Math.hypot(...getDelta(from, to));

/** Return the two cells beside the edge between two corners, unless it is not an inner edge. */
function getCellsBesideEdge([startRow, startColumn], [endRow, endColumn]) {
  const { width, height } = board.view;
  const [row, column] = [Math.min(startRow, endRow), Math.min(startColumn, endColumn)];
  const cell = row * width + column;
  if (row < 0 || column < 0 || row >= height || column >= width) return undefined;
  if (startRow === endRow) return row > 0 ? [cell - width, cell] : undefined;
  return column > 0 ? [cell - 1, cell] : undefined;
}

/** Toggle the wall if `point` is on an edge, and otherwise select its cell. */
function handleTap(point, applyEdit) {
  const corner = point.map(Math.round);
  const [cornerRow, cornerColumn] = corner;
  const [row, column] = point.map(Math.floor);
  const [rowDistance, columnDistance] = getDelta(point, corner).map(Math.abs);
  const between =
    rowDistance < columnDistance
      ? getCellsBesideEdge([cornerRow, column], [cornerRow, column + 1])
      : getCellsBesideEdge([row, cornerColumn], [row + 1, cornerColumn]);
  if (between && Math.min(rowDistance, columnDistance) < TAP_TOLERANCE) applyEdit({ do: "wall", between });
  else board.selectCell(board.findNearestCell(...point));
}

/** Return the neighbour of `corner` toward `point`, unless `point` is within `DRAG_THRESHOLD`. */
function getNextCorner(corner, point) {
  const [row, column] = corner;
  const [rowDelta, columnDelta] = getDelta(corner, point);
  if (Math.max(Math.abs(rowDelta), Math.abs(columnDelta)) < DRAG_THRESHOLD) return undefined;
  const isVertical = Math.abs(rowDelta) > Math.abs(columnDelta);
  return isVertical ? [row + Math.sign(rowDelta), column] : [row, column + Math.sign(columnDelta)];
}

function beginWallStroke(start, applyEdit) {
  const corners = [start.map(Math.round)];
  let present; // The first edge determines whether the whole stroke draws or erases.
  return {
    onMove(point) {
      if (corners.length === 1 && getDistance(start, point) < TAP_TOLERANCE) return;
      for (let next = getNextCorner(corners.at(-1), point); next; next = getNextCorner(next, point)) {
        const between = getCellsBesideEdge(corners.at(-1), next);
        corners.push(next);
        if (!between) continue;
        present ??= !board.view.walls.includes(between.join(" "));
        applyEdit({ do: "wall", between, present });
      }
      board.drawStroke(corners, present === false);
    },
    onEnd() {
      if (corners.length === 1) handleTap(start, applyEdit);
    },
  };
}

function beginRoomStroke(start, applyEdit) {
  const firstCell = board.findNearestCell(...start);
  let lastCell;
  return {
    onMove(point) {
      if (lastCell === undefined && getDistance(start, point) < TAP_TOLERANCE) return;
      lastCell = board.findNearestCell(...point);
      const [firstRow, firstColumn] = board.getRowAndColumn(firstCell);
      const [lastRow, lastColumn] = board.getRowAndColumn(lastCell);
      const [top, left] = [Math.min(firstRow, lastRow), Math.min(firstColumn, lastColumn)];
      const [bottom, right] = [Math.max(firstRow, lastRow) + 1, Math.max(firstColumn, lastColumn) + 1];
      board.drawStroke([[top, left], [top, right], [bottom, right], [bottom, left], [top, left]]);
    },
    onEnd() {
      if (lastCell === undefined) return handleTap(start, applyEdit);
      board.selectCell(Math.min(firstCell, lastCell));
      applyEdit({ do: "room", corners: [firstCell, lastCell] });
    },
  };
}

function getArrowSymbol([rowDelta, columnDelta]) {
  if (Math.abs(rowDelta) > Math.abs(columnDelta)) return rowDelta > 0 ? "v" : "^";
  return columnDelta > 0 ? ">" : "<";
}

function beginClueStroke(start, applyEdit) {
  const cell = board.findNearestCell(...start);
  board.selectCell(cell);
  return {
    onEnd(point) {
      const isDrag = getDistance(start, point) > DRAG_THRESHOLD;
      if (isDrag && board.view.clueKind === "arrows") {
        applyEdit({ do: "type", cell, key: getArrowSymbol(getDelta(start, point)) });
      } else if (!isDrag && board.view.canPlaceByTap) applyEdit({ do: "type", cell, key: " " });
    },
  };
}

function beginLockStroke(start, applyEdit) {
  board.selectCell(board.findNearestCell(...start));
  return { onEnd: () => applyEdit({ do: "lock", cell: board.selectedCell }) };
}

function getClueHint({ clueKind, canPlaceByTap }) {
  if (clueKind === "circles") return "Tap a cell for a white circle, again for black, again for none.";
  if (clueKind === "arrows") return "Pick a cell and type its number. Drag from it to point its arrow.";
  if (clueKind === "runs") return "Pick a cell and type its runs quickly, one digit each.";
  if (canPlaceByTap) return "Tap a cell to place or remove a clue, then type its number.";
  return "Pick a cell, then type its number or use the keys above.";
}

const TOOLS = {
  rooms: {
    label: "Rooms",
    beginStroke: beginRoomStroke,
    getHint: ({ clueKind }) =>
      `Drag across cells to make a room.${clueKind ? " Pick a cell and type to give it a clue." : ""}`,
  },
  walls: {
    label: "Walls",
    beginStroke: beginWallStroke,
    getHint: () => "Drag along the lines to draw walls. Start along a wall to erase.",
  },
  clues: { label: "Clues", beginStroke: beginClueStroke, getHint: getClueHint },
  lock: {
    label: "Lock",
    beginStroke: beginLockStroke,
    getHint: () => "Tap a clue, or a place that must stay empty. Fixes leave it alone.",
  },
};

let selectedTool;
let toolbarKey; // The genre and tools for which the toolbar was built.

function selectTool(name) {
  selectedTool = name;
  for (const button of getElement("tools").children) button.ariaPressed = button.value === name;
  // With a tool that uses no drag, a touch drag scrolls the board.
  const usesDrag = ["rooms", "walls"].includes(name) || (name === "clues" && board.view.clueKind === "arrows");
  getElement("board").classList.toggle("captures-drag", usesDrag);
  getElement("hint").textContent = TOOLS[name]?.getHint(board.view) ?? "";
}

/** Rebuild the toolbar if `genre` or `tools` has changed. */
export function showTools({ tools, genre }) {
  if (toolbarKey === `${genre} ${tools}`) return;
  toolbarKey = `${genre} ${tools}`;
  const buttons = tools.map((name) => createButton(TOOLS[name].label, () => selectTool(name), { value: name }));
  getElement("tools").replaceChildren(...buttons);
  selectTool(tools[0]);
}

export function addPointerListeners(session) {
  const surface = getElement("board");
  let stroke;
  const clearStroke = () => {
    stroke = undefined;
    board.drawStroke([]);
  };
  surface.onpointerdown = (event) => {
    if (!event.isPrimary || event.button !== 0 || !selectedTool) return;
    const gesture = crypto.randomUUID();
    surface.setPointerCapture(event.pointerId);
    stroke = TOOLS[selectedTool].beginStroke(board.getEventPoint(event), (edit) => session.applyEdit(edit, gesture));
  };
  // `guardDoubleClicks` cancels the `mousedown` of a second click that was meant for a button.
  surface.onmousedown = (event) => {
    if (event.defaultPrevented) clearStroke();
  };
  surface.onpointermove = (event) => {
    if (event.isPrimary) stroke?.onMove?.(board.getEventPoint(event));
  };
  surface.onpointerup = (event) => {
    if (!event.isPrimary) return;
    stroke?.onEnd(board.getEventPoint(event));
    clearStroke();
  };
  surface.onpointercancel = clearStroke;
}
