// The first click of a double-click can move or close its control. The second must not activate
// whichever control is then under the pointer.

const CONTROLS = "button, label, select, input, summary, #board";

export function guardDoubleClicks() {
  let firstControl;
  const cancelIfRetargeted = (event) => {
    const control = event.target.closest(CONTROLS);
    if (event.type === "mousedown" && event.detail === 1) firstControl = control;
    if (event.detail < 2 || !control || firstControl?.contains(control)) return;
    event.preventDefault();
    if (event.type === "click") event.stopPropagation();
  };
  for (const type of ["mousedown", "click"]) addEventListener(type, cancelIfRetargeted, true);
}
