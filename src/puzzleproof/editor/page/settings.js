// The controls for the genre, the size and the symmetry, and for undo and zoom.

import { getElement, setTextItems } from "./dom.js";

function addOptions(id, labelsByValue) {
  getElement(id).append(...Object.entries(labelsByValue).map(([value, label]) => new Option(label, value)));
}

const useAsLabels = (values) => Object.fromEntries(values.map((value) => [value, value]));

export function showMenu({ labels, selected }) {
  const menu = getElement("puzzle-menu");
  menu.replaceChildren();
  addOptions(menu.id, labels);
  menu.value = selected;
  menu.hidden = menu.length < 2;
}

export function showSettings({ history }, view) {
  const { genre, width, height, parameter, draft } = view;
  const values = { genre, width, height, parameter: parameter?.value, symmetry: draft.symmetry };
  for (const [id, value] of Object.entries(values)) {
    const isBeingEdited = getElement(id).matches("input:focus");
    if (!isBeingEdited) getElement(id).value = value ?? "";
  }
  getElement("splits").checked = draft.splits;
  getElement("splits-field").hidden = !view.canSplitRooms;
  getElement("completion-controls").hidden = !view.canFix;
  getElement("parameter-field").hidden = !parameter;
  getElement("parameter-name").textContent = `Number of ${parameter?.name}`;
  getElement("undo").disabled = !history.canMove(-1);
  getElement("redo").disabled = !history.canMove(1);
  setTextItems("rules", "li", view.rules);
}

export function addSettingListeners(session) {
  const { genres, symmetries, grades, menu } = session.documentInfo;
  addOptions("genre", genres);
  addOptions("symmetry", useAsLabels(symmetries));
  addOptions("difficulty", useAsLabels(grades));
  showMenu(menu);
  const editOnChange = (id, createEdit) => {
    getElement(id).onchange = ({ target }) => session.applyEdit(createEdit(target));
  };
  editOnChange("genre", ({ value }) => ({ do: "genre", name: value }));
  editOnChange("symmetry", ({ value }) => ({ do: "symmetry", name: value }));
  editOnChange("parameter", ({ value }) => ({ do: "parameter", value: Number(value) }));
  editOnChange("splits", ({ checked }) => ({ do: "splits", allowed: checked }));
  getElement("puzzle-menu").onchange = ({ target }) => location.assign(`?${target.value}`);
  getElement("size").onsubmit = (event) => {
    event.preventDefault();
    const [width, height] = ["width", "height"].map((id) => Number(getElement(id).value));
    session.applyEdit({ do: "resize", width, height });
  };
  getElement("clear").onclick = () => session.applyEdit({ do: "clear" });
  getElement("reset-claim").onclick = () => session.applyEdit({ do: "forget" });
  getElement("undo").onclick = () => session.moveInHistory(-1);
  getElement("redo").onclick = () => session.moveInHistory(1);
  getElement("zoom").onclick = ({ target }) => {
    target.ariaPressed = getElement("viewport").classList.toggle("zoomed");
  };
}
