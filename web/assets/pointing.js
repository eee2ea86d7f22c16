// Tooltips and highlights of figures, by mouse, touch and keyboard.

/** How far from a mark a pointer still means it, in pixels. */
const REACH = 28;

/** @type {SVGUseElement | undefined} */
let pointed;
/** Whether the last press was a finger's, which shows a mark's tooltip where a click would open the mark. */
let touching = false;

/**
 * Makes an element of a class, with some content.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} content
 */
function make(tag, className, ...content) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...content);
  return element;
}

/**
 * Lists the marks under an element that have something to tell.
 * @param {Element} within
 * @returns {SVGUseElement[]}
 */
function marksOf(within) {
  return [...within.querySelectorAll("use")].filter((mark) => mark.dataset.row || mark.firstChild);
}

/**
 * Gives a mark's place in pixels from the corner of its plot area.
 * @param {SVGUseElement} mark
 */
function placeOf(mark) {
  return { x: mark.x.baseVal.value, y: mark.y.baseVal.value };
}

/**
 * @param {SVGUseElement[]} marks
 * @param {{x: number, y: number}} place
 */
function nearest(marks, place, reach = Infinity) {
  let found;
  for (const mark of marks) {
    const { x, y } = placeOf(mark);
    const distance = Math.hypot(x - place.x, y - place.y);
    if (distance <= reach) [found, reach] = [mark, distance];
  }
  return found;
}

/** @param {SVGUseElement} mark */
function linkOf(mark) {
  const link = document.getElementById(mark.dataset.row ?? "")?.querySelector("a") ?? mark.closest("a");
  return link?.getAttribute("href");
}

/**
 * Reads a table row: its cells under their headers, then what has a data-label in it or in the head of its group.
 * @param {HTMLTableRowElement} row
 * @returns {(Node | string)[]}
 */
function describeRow(row) {
  const headers = row.closest("table")?.tHead?.rows[0].cells;
  const groupHead = row.parentElement?.querySelector("th[scope=rowgroup]");
  /** @type {Map<string, string>} */
  const facts = new Map();
  for (const cell of row.cells) {
    const header = headers?.[cell.cellIndex];
    if (!header || "notes" in header.dataset) continue;
    const unit = header.querySelector("small")?.textContent ?? "";
    facts.set(header.firstChild?.textContent ?? "", unit === "$" && cell.textContent !== "–" ? `$${cell.textContent}` : `${cell.textContent} ${unit}`);
  }
  for (const labelled of [groupHead, row].flatMap((part) => [...(part?.querySelectorAll("[data-label]") ?? [])])) {
    facts.set(labelled.getAttribute("data-label") ?? "", labelled.textContent);
  }
  const list = [...facts].filter(([, value]) => !value.startsWith("–")).flatMap(([name, value]) => [make("dt", "", name), make("dd", "", value)]);
  return [make("b", "", groupHead?.querySelector("b")?.textContent ?? ""), make("dl", "facts", ...list)];
}

/** @param {SVGUseElement} mark */
function describe(mark) {
  const row = document.getElementById(mark.dataset.row ?? "");
  if (row instanceof HTMLTableRowElement) return describeRow(row);
  const [heading, ...lines] = (mark.querySelector("desc, title")?.textContent ?? "").split("\n");
  return [make("b", "", heading), lines.join("\n")];
}

/**
 * Highlights one series in the figures and legends, or none.
 * @param {string | null | undefined} id
 */
function highlight(id) {
  for (const element of document.querySelectorAll("[data-series]:not(tbody)")) {
    element.classList.toggle("lit", Boolean(id) && element.getAttribute("data-series") === id);
  }
}

/**
 * Rings a mark and shows its tooltip, or with no mark removes them.
 * @param {SVGUseElement} [mark]
 */
function point(mark) {
  if (mark === pointed) return;
  pointed = mark;
  for (const old of document.querySelectorAll(".ring, .tooltip")) old.remove();
  document.querySelector(".pointing")?.classList.remove("pointing");
  highlight(mark?.closest("[data-series]")?.getAttribute("data-series"));
  const [plot, area] = [mark?.closest(".plot"), mark?.ownerSVGElement];
  if (!mark || !plot || !area) return;

  const [ring, tooltip] = [make("div", "ring"), make("div", touching ? "tooltip touched" : "tooltip", ...describe(mark))];
  const href = linkOf(mark);
  if (href) tooltip.append(Object.assign(make("a", "", "Open its page"), { href }));
  plot.classList.add("pointing");
  plot.append(ring, tooltip);
  // The browser would show a title as a second tooltip.
  mark.querySelector("title")?.replaceWith(Object.assign(document.createElementNS(area.namespaceURI, "desc"), { textContent: mark.textContent }));

  const [outer, inner] = [plot.getBoundingClientRect(), area.getBoundingClientRect()];
  const [x, y] = [placeOf(mark).x + inner.left - outer.left, placeOf(mark).y + inner.top - outer.top];
  Object.assign(ring.style, { left: `${x}px`, top: `${y}px` });
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const gap = 18;
  const beside = [x + gap, x - gap - width].find((left) => left >= 0 && left + width <= outer.width);
  const left = beside ?? Math.max(0, Math.min(x - width / 2, outer.width - width));
  const fitsBelow = outer.top + y + gap + height <= innerHeight || outer.top + y - gap - height < 0;
  const aboveOrBelow = fitsBelow ? y + gap : y - gap - height;
  const top = beside === undefined ? aboveOrBelow : Math.max(0, Math.min(y - height / 2, outer.height - height));
  Object.assign(tooltip.style, { left: `${left}px`, top: `${top}px` });
}

/** @param {MouseEvent} event */
function markAt(event) {
  const area = around(event, ".plot")?.querySelector(".plot-area");
  if (!area) return undefined;
  const { left, top } = area.getBoundingClientRect();
  return nearest(marksOf(area), { x: event.clientX - left, y: event.clientY - top }, REACH);
}

/**
 * Finds the mark that an arrow key leads to: left and right along a series, up and down to the next series.
 * @param {Element} area
 * @param {string} key
 */
function markToward(area, key) {
  const allSeries = [...area.querySelectorAll(".series")].filter((series) => marksOf(series).length > 0).reverse();
  const series = pointed?.closest(".series");
  const along = (/** @type {Element} */ one) => marksOf(one).sort((a, b) => placeOf(a).x - placeOf(b).x);
  if (!pointed || !series || !area.contains(series)) return allSeries[0] && along(allSeries[0])[0];

  const step = key === "ArrowRight" || key === "ArrowDown" ? 1 : -1;
  if (key === "ArrowLeft" || key === "ArrowRight") return along(series)[along(series).indexOf(pointed) + step] ?? pointed;
  return nearest(marksOf(allSeries[(allSeries.indexOf(series) + step + allSeries.length) % allSeries.length]), placeOf(pointed));
}

document.addEventListener("pointerdown", (event) => (touching = event.pointerType === "touch"));

document.addEventListener("pointermove", (event) => {
  if (event.pointerType === "touch" || event.buttons) return;
  touching = false;
  point(markAt(event));
  if (!pointed) highlight(around(event, "[data-series]:not(tbody)")?.getAttribute("data-series"));
});

document.addEventListener("focusin", (event) => {
  if (!pointed) highlight(around(event, ":focus-visible")?.closest("[data-series]:not(tbody)")?.getAttribute("data-series"));
});

document.addEventListener("click", (event) => {
  if (around(event, ".tooltip") || event.defaultPrevented) return;
  const mark = markAt(event);
  point(mark);
  const href = mark && linkOf(mark);
  if (!href) return;
  event.preventDefault();
  if (touching) return;
  if (event.metaKey || event.ctrlKey) open(href);
  else location.assign(href);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") point();
  const area = around(event, ".plot-area");
  if (!area || event.altKey || event.metaKey || event.ctrlKey) return;
  const href = pointed && linkOf(pointed);
  if (event.key === "Enter" && href) location.assign(href);
  if (!event.key.startsWith("Arrow")) return;
  event.preventDefault();
  point(markToward(area, event.key));
  const tooltip = document.querySelector(".tooltip");
  if (tooltip instanceof HTMLElement) announce(tooltip.innerText);
});

document.addEventListener("focusout", (event) => {
  if (around(event, ".plot-area") && !touching) point();
});
document.addEventListener("updated", () => point());
addEventListener("resize", () => touching || point());
