// Displays the server's SVG, under an overlay with the cursor, the locks and the current stroke.
// A point is `[row, column]`, measured in cells from the top left corner of the board.

import { getElement } from "./dom.js";

const LOCK_PATH = "M-4-1h8v6h-8zM-2.5-1v-2a2.5 2.5 0 0 1 5 0v2";
const [picture, overlay] = [getElement("picture"), getElement("overlay")];

const clampIndex = (value, count) => Math.max(0, Math.min(count - 1, Math.floor(value)));

export const board = {
  view: undefined,
  selectedCell: 0,

  setView(view) {
    const [row, column] = this.view ? this.getRowAndColumn(this.selectedCell) : [0, 0];
    this.view = view;
    this.showSvg(view.svg);
    const viewBox = picture.firstElementChild.getAttribute("viewBox");
    const [, , width, height] = viewBox.split(" ");
    overlay.setAttribute("viewBox", viewBox);
    getElement("viewport").style.cssText = `--svg-width:${width};--svg-height:${height}`;
    getElement("board").dataset.clues = view.clueKind;
    getElement("locks").replaceChildren(...view.draft.locks.map((cell) => this.createLockIcon(cell)));
    this.selectCell(this.findNearestCell(row, column));
  },

  createLockIcon(cell) {
    const { cellSize } = this.view;
    const [y, x] = this.getRowAndColumn(cell).map((index) => index * cellSize);
    const icon = document.createElementNS(overlay.namespaceURI, "path");
    icon.setAttribute("d", LOCK_PATH);
    icon.setAttribute("transform", `translate(${x + cellSize - 6} ${y + 7}) scale(0.8)`);
    return icon;
  },

  /** Display `svg`, which is markup from the server, with the clues of `redundantCells` dimmed. */
  showSvg(svg, redundantCells = []) {
    picture.innerHTML = svg;
    for (const cell of redundantCells) {
      const [y, x] = this.getRowAndColumn(cell).map((index) => (index + 0.5) * this.view.cellSize);
      for (const group of picture.querySelectorAll(`g[transform="translate(${x} ${y})"]`)) {
        group.classList.add("redundant");
      }
    }
  },

  getRowAndColumn(cell) {
    return [Math.floor(cell / this.view.width), cell % this.view.width];
  },

  /** Return the cell that contains the point, or the nearest cell if it is outside the board. */
  findNearestCell(row, column) {
    const { width, height } = this.view;
    return clampIndex(row, height) * width + clampIndex(column, width);
  },

  /** Return the point at which the pointer `event` occurred. */
  getEventPoint(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      overlay.getScreenCTM().inverse(),
    );
    return [y / this.view.cellSize, x / this.view.cellSize];
  },

  selectCell(cell) {
    this.selectedCell = cell;
    const { cellSize: size, clues, draft } = this.view;
    const [row, column] = this.getRowAndColumn(cell);
    const attributes = { x: column * size + 2, y: row * size + 2, width: size - 4, height: size - 4, rx: 3 };
    for (const [name, value] of Object.entries(attributes)) getElement("cursor").setAttribute(name, value);
    const lockNote = draft.locks.includes(cell) ? ", locked" : "";
    getElement("cursor-status").textContent = `r${row + 1}c${column + 1}, ${clues[cell] ?? "empty"}${lockNote}`;
  },

  /** Draw the current stroke as a polyline through `points`. */
  drawStroke(points, isErasing = false) {
    const { cellSize } = this.view;
    const vertices = points.map(([row, column]) => `${column * cellSize} ${row * cellSize}`);
    getElement("stroke").setAttribute("d", vertices.length ? `M${vertices.join("L")}` : "");
    getElement("stroke").classList.toggle("erasing", isErasing);
  },
};
