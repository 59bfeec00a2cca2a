// Steps through an explanation on a board that is already rendered. It contains no puzzle rules.
// The board is a scripted SVG from board_svg.py, and the data is from explanation_page.py.

const HIGHLIGHTS = ["cited", "trial", "hint", "focus", "fault"];
const KEY_ACTIONS = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" };
const ZOOMED_CELL_PIXELS = 26;
const ZOOM_THRESHOLD = 0.8; // A board is zoomed if its cells are below this fraction of that size.
const PANEL_HTML = `
  <div class="stepper-board"></div>
  <div class="stepper-controls">
    <nav aria-label="Steps">
      <button type="button" data-action="first">First</button>
      <button type="button" data-action="back">Back</button>
      <button type="button" data-action="next">Next</button>
      <button type="button" data-action="last">Last</button>
    </nav>
    <input type="range" min="0" aria-label="Step">
    <label hidden><input type="checkbox" checked> Zoom</label>
  </div>
  <div class="stepper-description" tabindex="0">
    <div aria-live="polite"><h2></h2><p class="stepper-text"></p></div>
    <p class="stepper-ending"></p>
    <ol aria-label="The trial so far" reversed></ol>
    <p class="stepper-legend"></p>
  </div>`;

const clamp = (value, minimum, maximum) => Math.max(minimum, Math.min(maximum, value));

/**
 * Return the frames of `step`: the assumption of its trial, the frames of each substep, and its
 * conclusion. `assumed` holds the literals of the enclosing trials.
 */
function buildFrames(step, assumed = []) {
  const frames = [];
  if (step.trial.length) {
    const assumption = -step.literals[0];
    const trialLiterals = [...assumed, assumption];
    frames.push({ text: step.supposition, literals: [assumption], cited: [], places: [],
      assumed: [...trialLiterals] });
    for (const substep of step.trial) {
      frames.push(...buildFrames(substep, trialLiterals));
      trialLiterals.push(...substep.literals);
    }
  }
  return [...frames, { ...step, assumed: assumed.length ? [...assumed, ...step.literals] : [] }];
}

/** Return the elements of `board` that have the attribute `data-${name}`, by its numeric value. */
function indexElements(board, name) {
  const elements = [...board.querySelectorAll(`[data-${name}]`)];
  return new Map(elements.map((element) => [Number(element.dataset[name]), element]));
}

/**
 * Fill `root` with a board and its controls. `svg` is an element or its markup.
 * `onChange(stepIndex, frameIndex)` is called after each navigation, and `keys` is the target whose
 * key events navigate. Return `show(stepIndex, frameIndex)` and `destroy()`.
 * Step 0 is the initial board, and the frames of a step count from 0.
 */
export function mountStepper(root, svg, data, { onChange = () => {}, keys = root } = {}) {
  root.classList.add("stepper");
  root.innerHTML = PANEL_HTML;
  const findElement = (selector) => root.querySelector(selector);
  const container = findElement(".stepper-board");
  const description = findElement(".stepper-description");
  if (typeof svg === "string") container.innerHTML = svg;
  else container.append(svg);
  const board = container.querySelector("svg");
  const [slider, zoomCheckbox] = root.querySelectorAll("input");
  const [cellElements, variableElements] = [indexElements(board, "cell"), indexElements(board, "var")];
  const [columnCount, cellSize] = [Number(board.dataset.width), Number(board.dataset.cellSize)];
  const fullViewBox = board.getAttribute("viewBox");
  const introFrame = { text: data.intro, literals: [], cited: [], places: [], assumed: [] };
  const framesByStep = [[introFrame], ...data.steps.map((step) => buildFrames(step))];
  const stepCount = data.steps.length;
  let [stepIndex, frameIndex] = [0, 0];

  const isLastFrame = () => frameIndex === framesByStep[stepIndex].length - 1;

  function drawMarks(frame) {
    const completedSteps = data.steps.slice(0, isLastFrame() ? stepIndex : stepIndex - 1);
    const known = new Set([...data.start, ...completedSteps.flatMap((step) => step.literals), ...frame.assumed]);
    for (const [variable, element] of variableElements) {
      element.classList.toggle("is-true", known.has(variable));
      element.classList.toggle("is-false", known.has(-variable));
    }
  }

  function highlightLiterals(literals, highlight) {
    for (const literal of literals) {
      const element = variableElements.get(Math.abs(literal));
      const fillsCell = element.dataset.kind === "shading" || (element.dataset.digit && literal > 0);
      (fillsCell ? cellElements.get(Number(element.dataset.cells)) : element).classList.add(highlight);
    }
  }

  function drawHighlights({ literals, cited, places, assumed }) {
    for (const element of board.querySelectorAll(HIGHLIGHTS.map((name) => `.${name}`).join())) {
      element.classList.remove(...HIGHLIGHTS);
    }
    const isContradiction = assumed.length > 0 && literals.length === 0;
    const violating = isContradiction ? cited.filter((literal) => assumed.includes(literal)) : [];
    for (const cell of places) cellElements.get(cell).classList.add("cited");
    highlightLiterals(cited, "cited");
    highlightLiterals(assumed.filter((literal) => ![...literals, ...violating].includes(literal)), "trial");
    highlightLiterals(violating, "fault");
    highlightLiterals(literals, "focus");
  }

  /**
   * Return the start and length, on one axis, of a view of the rows or columns `indices` with one
   * cell of padding. It has at least `minLength`, but stays within `fullStart` and `fullLength`.
   */
  function computeViewRange(indices, minLength, fullStart, fullLength) {
    const [low, high] = [Math.min(...indices) - 1, Math.max(...indices) + 2];
    const length = Math.min(fullLength, Math.max(minLength, (high - low) * cellSize));
    const centredStart = ((low + high) * cellSize - length) / 2;
    return [clamp(centredStart, fullStart, fullStart + fullLength - length), length];
  }

  function updateViewBox() {
    const [left, top, fullWidth, fullHeight] = fullViewBox.split(" ").map(Number);
    const bounds = container.getBoundingClientRect();
    const scale = ZOOMED_CELL_PIXELS / cellSize;
    const needsZoom = Math.min(bounds.width / fullWidth, bounds.height / fullHeight) < scale * ZOOM_THRESHOLD;
    zoomCheckbox.parentElement.hidden = !needsZoom;
    const frame = framesByStep[stepIndex][frameIndex];
    const elements = [...frame.literals, ...frame.cited].map((literal) => variableElements.get(Math.abs(literal)));
    const cells = [...frame.places, ...elements.flatMap((element) => element.dataset.cells.split(" "))];
    if (!needsZoom || !zoomCheckbox.checked || !cells.length) return board.setAttribute("viewBox", fullViewBox);
    const columns = cells.map((cell) => cell % columnCount);
    const rows = cells.map((cell) => Math.floor(cell / columnCount));
    const [x, width] = computeViewRange(columns, bounds.width / scale, left, fullWidth);
    const [y, height] = computeViewRange(rows, bounds.height / scale, top, fullHeight);
    board.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
  }

  /** Fill and return `element`. Each cell name in `text` becomes a target for hover and focus. */
  function setLinkedText(element, text) {
    element.replaceChildren(...text.split(/\b(r\d+c\d+)\b/).map((token, index) => {
      if (index % 2 === 0) return token;
      const [row, column] = token.slice(1).split("c");
      const span = Object.assign(document.createElement("span"), { textContent: token, tabIndex: 0 });
      span.dataset.namedCell = (row - 1) * columnCount + (column - 1);
      return span;
    }));
    return element;
  }

  function highlightNamedCell(event) {
    board.querySelector(".cell.hint")?.classList.remove("hint");
    if (event.type.endsWith("out")) return;
    cellElements.get(Number(event.target.dataset.namedCell))?.classList.add("hint");
  }

  function showDescription(frame) {
    const frames = framesByStep[stepIndex];
    const progress = frames.length > 1 ? ` (${frameIndex + 1} of ${frames.length})` : "";
    findElement("h2").textContent =
      stepIndex ? `Step ${stepIndex} of ${stepCount}: ${data.steps[stepIndex - 1].heading}${progress}` : "Start";
    setLinkedText(findElement(".stepper-text"), frame.text);
    const isEnd = stepIndex === stepCount && isLastFrame();
    setLinkedText(findElement(".stepper-ending"), isEnd ? data.ending : "");
    const earlierFrames = frames.slice(0, frameIndex).reverse();
    findElement("ol").replaceChildren(
      ...earlierFrames.map(({ text }) => setLinkedText(document.createElement("li"), text)),
    );
    findElement(".stepper-legend").textContent = data.key;
    description.scrollTop = 0;
    slider.value = stepIndex;
    for (const button of root.querySelectorAll("[data-action]")) {
      button.ariaDisabled = ["first", "back"].includes(button.dataset.action) ? stepIndex === 0 : isEnd;
    }
  }

  function showFrame(requestedStep, requestedFrame = 0) {
    stepIndex = clamp(requestedStep || 0, 0, stepCount); // A malformed URL fragment gives NaN.
    frameIndex = clamp(requestedFrame || 0, 0, framesByStep[stepIndex].length - 1);
    const frame = framesByStep[stepIndex][frameIndex];
    drawMarks(frame);
    drawHighlights(frame);
    showDescription(frame);
    updateViewBox();
  }

  function navigateTo(requestedStep, requestedFrame) {
    showFrame(requestedStep, requestedFrame);
    onChange(stepIndex, frameIndex);
  }

  const actions = {
    first: () => navigateTo(0),
    back: () => (frameIndex > 0 ? navigateTo(stepIndex, frameIndex - 1) : navigateTo(stepIndex - 1, Infinity)),
    next: () =>
      isLastFrame() && stepIndex < stepCount ? navigateTo(stepIndex + 1) : navigateTo(stepIndex, frameIndex + 1),
    last: () => navigateTo(stepCount, Infinity),
  };
  const listenerController = new AbortController();
  const addListener = (target, type, listener) =>
    target.addEventListener(type, listener, { signal: listenerController.signal });
  addListener(findElement("nav"), "click", (event) => actions[event.target.dataset.action]?.());
  addListener(slider, "input", () => navigateTo(Number(slider.value)));
  addListener(zoomCheckbox, "change", updateViewBox);
  for (const type of ["mouseover", "mouseout", "focusin", "focusout"]) {
    addListener(description, type, highlightNamedCell);
  }
  addListener(keys, "keydown", (event) => {
    const isNavigationKey = event.key in KEY_ACTIONS && event.target !== slider;
    if (!isNavigationKey || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions[KEY_ACTIONS[event.key]]();
  });
  const resizeObserver = new ResizeObserver(updateViewBox);
  resizeObserver.observe(container);
  slider.max = stepCount;
  showFrame(0);
  return {
    show: showFrame,
    destroy() {
      listenerController.abort();
      resizeObserver.disconnect();
      root.classList.remove("stepper");
      root.replaceChildren();
    },
  };
}
