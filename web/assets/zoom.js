// Zooms a figure by dragging across it, or by the keys + and -. The server draws the zoomed figure.

/** A drag shorter than this, in pixels, leaves that axis as it is. */
const LEAST_DRAG = 12;

/** @type {{area: SVGSVGElement, x: number, y: number, box: HTMLElement} | undefined} */
let drag;

/**
 * Gives the values at two fractions of an axis, with no more digits than tell them apart well.
 * @param {string} axis its least value, its greatest, and its kind
 * @param {number[]} fractions
 */
function valuesAt(axis, fractions) {
  const [min, max] = axis.split(" ").map(Number);
  const [low, high] = fractions.map((f) => (axis.endsWith("log") ? min * (max / min) ** f : min + f * (max - min)));
  const digits = Math.min(15, Math.ceil(3 + Math.log10(high / (high - low))));
  return [low, high].map((value) => Number(value.toPrecision(digits)));
}

/**
 * Zooms to a box, in pixels from the corner of the plot area.
 * @param {SVGSVGElement} area
 * @param {{left: number, top: number, width: number, height: number}} box
 */
function zoomTo(area, box) {
  const { width, height } = area.getBoundingClientRect();
  const xs = valuesAt(area.dataset.x ?? "", [box.left / width, (box.left + box.width) / width]);
  const ys = valuesAt(area.dataset.y ?? "", [1 - (box.top + box.height) / height, 1 - box.top / height].map((f) => Math.max(0, f)));
  const tooDeep = [xs, ys].some(([low, high]) => high < low * 1.0001);
  if (tooDeep) return;
  whenCurrent(() => {
    const url = new URL(document.body.dataset.url ?? "", location.href);
    url.searchParams.set("zoom", [...xs, ...ys].join(","));
    visit(url);
  }, true);
}

/**
 * Gives the box that a drag has drawn so far, or nothing while it could still be a click.
 * @param {PointerEvent} event
 */
function draggedBox(event) {
  if (!drag) return undefined;
  const bounds = drag.area.getBoundingClientRect();
  /** @type {(from: number, to: number, length: number) => number[] | undefined} */
  const span = (from, to, length) => {
    to = Math.max(0, Math.min(to, length));
    return Math.abs(to - from) < LEAST_DRAG ? undefined : [Math.min(from, to), Math.abs(to - from)];
  };
  const across = span(drag.x, event.clientX - bounds.left, bounds.width);
  const down = span(drag.y, event.clientY - bounds.top, bounds.height);
  if (!across && !down) return undefined;
  const [[left, width], [top, height]] = [across ?? [0, bounds.width], down ?? [0, bounds.height]];
  return { left, top, width, height };
}

function endDrag() {
  drag?.box.remove();
  drag = undefined;
}

document.addEventListener("pointerdown", (event) => {
  endDrag();
  const area = around(event, ".plot-area[data-x]");
  if (!(area instanceof SVGSVGElement) || event.button !== 0 || !event.isPrimary) return;
  const { left, top } = area.getBoundingClientRect();
  drag = { area, x: Math.max(0, event.clientX - left), y: Math.max(0, event.clientY - top), box: make("div", "zoom-box") };
});

document.addEventListener("pointermove", (event) => {
  const box = draggedBox(event);
  if (!drag || !box) return drag?.box.remove();
  point();
  const { marginLeft, marginTop } = getComputedStyle(drag.area);
  for (const [side, pixels] of Object.entries(box)) drag.box.style.setProperty(side, `${pixels}px`);
  Object.assign(drag.box.style, { marginLeft, marginTop });
  drag.area.after(drag.box);
});

document.addEventListener("pointerup", (event) => {
  const box = draggedBox(event);
  if (drag && box) {
    zoomTo(drag.area, box);
    // The click that ends a drag must not open the mark beneath it.
    const swallow = (/** @type {Event} */ click) => click.preventDefault();
    addEventListener("click", swallow, { capture: true });
    setTimeout(() => removeEventListener("click", swallow, { capture: true }));
  }
  endDrag();
});
document.addEventListener("pointercancel", endDrag);

document.addEventListener("dblclick", (event) => {
  if (around(event, ".plot-area[data-x]")) document.getElementById("unzoom")?.click();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") endDrag();
  const area = around(event, ".plot-area[data-x]");
  if (!(area instanceof SVGSVGElement) || event.metaKey || event.ctrlKey) return;
  if (event.key === "-") document.getElementById("unzoom")?.click();
  if (event.key === "+" || event.key === "=") {
    const { width, height } = area.getBoundingClientRect();
    const { x, y } = pointed ? placeOf(pointed) : { x: width / 2, y: height / 2 };
    zoomTo(area, { left: x / 2, top: y / 2, width: width / 2, height: height / 2 });
  }
});
