// Updates a page in place when a form marked data-live changes, or a link to the same page is followed.
// The server renders everything, so the result is always what a reload of the new URL would show.
// All the scripts are served as one module, and share their top-level names.
//
// Links and hidden fields hold the view that is shown, so they are out of date while another is on its way.
// Whatever the visitor does in that time waits, and is then done in order.

/** @type {AbortController | undefined} */
let pendingVisit;
let shownSearch = location.search;
/**
 * What waits for the pending visit. A refused value cancels the clicks, which were meant for the view that it asked for.
 * @type {{run: () => void, isClick: boolean}[]}
 */
let waiting = [];
/**
 * The fields that have changed since their form was sent.
 * @type {Set<HTMLInputElement | HTMLSelectElement>}
 */
const unsent = new Set();
/** Whether the key that was last pressed types a part of a date, and was followed by no click. */
let typing = false;
/** The last value that the date field in use reported, and the last year. */
let lastDate = { value: "", year: "" };

/**
 * Finds the nearest element around an event's target that matches a selector.
 * @param {Event} event
 * @param {string} selector
 */
function around(event, selector) {
  return event.target instanceof Element ? event.target.closest(selector) : null;
}

/**
 * Tells those who use a screen reader what happened.
 * @param {string} text
 */
function announce(text) {
  const announcer = document.getElementById("announcer");
  if (announcer) announcer.textContent = text;
}

/**
 * Does something now, or once the page is up to date.
 * @param {() => void} run
 */
function whenCurrent(run, isClick = false) {
  waiting.push({ run, isClick });
  runWaiting();
}

function runWaiting() {
  while (!pendingVisit && waiting.length > 0) waiting.shift()?.run();
}

/**
 * Shows another URL of this page, then sends the event "updated" to the document.
 * @param {string | URL} url
 * @param {"push" | "restore"} entry what becomes of the history
 */
async function visit(url, entry = "push") {
  pendingVisit?.abort();
  const { signal } = (pendingVisit = new AbortController());
  document.getElementById("main")?.setAttribute("aria-busy", "true");
  let page;
  try {
    const response = await fetch(url, { signal, headers: { Accept: "text/html" } });
    if (!response.redirected) page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    if (signal.aborted) return;
  }
  pendingVisit = undefined;
  // Whatever isn't a page of this version of the server is for the browser to show: a proxy's error, say.
  const version = (/** @type {Document} */ of) => of.querySelector("script")?.getAttribute("src");
  const address = page?.body.dataset.url;
  if (!page || !address || version(page) !== version(document)) {
    waiting = [];
    location.assign(url);
    return;
  }

  if (entry === "push" && address !== location.pathname + location.search) history.pushState(null, "", address);
  shownSearch = location.search;
  show(page, entry === "push");
  const refusal = document.querySelector("#refusal, .field-error");
  if (refusal) waiting = waiting.filter((action) => !action.isClick);
  announce(refusal?.textContent ?? `Updated: ${document.title}`);
  runWaiting();
}

/**
 * @param {Document} page
 * @param {boolean} keepTyped whether the field that has the focus keeps its text
 */
function show(page, keepTyped) {
  document.title = page.title;
  const focused = document.activeElement;
  const heir = focused?.closest("details, .chart-body")?.querySelector("summary, .plot-area");
  /** @type {Set<Element>} */
  const editing = new Set(unsent);
  if (keepTyped && focused?.matches("input:not([type=checkbox], [type=radio])")) editing.add(focused);
  morph(document.body, page.body, editing);
  // A link such as "Clear" is gone once it has done its work, and hands the focus to the control that it belongs to.
  // Focusing a date field that has the focus would send the cursor back to its first part.
  const next = focused?.isConnected ? focused : heir;
  if (next !== document.activeElement && (next instanceof HTMLElement || next instanceof SVGElement)) next.focus({ preventScroll: true });
  for (let menu = document.querySelector("[aria-invalid]")?.closest("details"); menu; menu = menu.parentElement?.closest("details")) menu.open = true;
  document.dispatchEvent(new Event("updated"));
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 */
function submitLive(form, submitter) {
  for (const field of unsent) if (field.form === form || !field.isConnected) unsent.delete(field);
  if (!form.isConnected || !form.reportValidity()) return;
  const url = new URL(form.getAttribute("action") ?? "", location.href);
  url.search = "";
  for (const [name, value] of new FormData(form, submitter)) url.searchParams.append(name, String(value));
  visit(url);
}

/**
 * Sends the form of a field, unless that has been done since the field changed.
 * @param {HTMLInputElement | HTMLSelectElement} field
 */
function sendField(field) {
  if (unsent.has(field)) whenCurrent(() => unsent.has(field) && field.form && submitLive(field.form, null));
}

/** @param {Event} event */
function liveField({ target }) {
  return (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) && target.form?.matches("[data-live]") ? target : undefined;
}

/**
 * A date field reports a value at each key. One that is typed is whole at the last digit of its year: 0002, 0020, 0202, 2025.
 * @param {HTMLInputElement | HTMLSelectElement} field
 */
function dateEdited(field) {
  if (field === document.activeElement && field.value === lastDate.value) return;
  const year = field.value.slice(0, 4) || lastDate.year;
  const endsYear = year !== lastDate.year && !year.startsWith("0");
  lastDate = { value: field.value, year };
  unsent.add(field);
  if (!typing || endsYear) sendField(field);
}

document.addEventListener("keydown", (event) => (typing = /^(\d|Backspace|Delete)$/.test(event.key)), { capture: true });
document.addEventListener("pointerdown", () => (typing = false));

function noteDate() {
  const field = document.activeElement;
  if (field instanceof HTMLInputElement && field.type === "date") lastDate = { value: field.value, year: field.value.slice(0, 4) };
}
document.addEventListener("focusin", noteDate);
document.addEventListener("updated", () => typing || noteDate());

document.addEventListener("input", (event) => {
  const field = liveField(event);
  if (field?.type === "date") dateEdited(field);
  else if (field) unsent.add(field);
});

document.addEventListener("change", (event) => {
  const field = liveField(event);
  if (!field) return;
  if (field.type === "date") return dateEdited(field);
  unsent.add(field);
  sendField(field);
});

document.addEventListener("focusout", (event) => {
  const field = liveField(event);
  if (field?.type === "date") sendField(field);
});

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!(form instanceof HTMLFormElement) || !form.matches("[data-live]")) return;
  event.preventDefault();
  // Enter in a field reports a change too, and that may have sent the form.
  const edited = [...unsent].find((field) => field.form === form);
  if (submitter?.getAttribute("name") || !pendingVisit) whenCurrent(() => submitLive(form, submitter));
  else if (edited) sendField(edited);
});

/**
 * Makes a function that clicks a link or a button as it is after an update, which may replace it or give it to another row.
 * @param {HTMLElement} target
 */
function laterClick(target) {
  const identify = (/** @type {Element} */ element) => `${element instanceof HTMLAnchorElement ? element.pathname : ""} ${element.textContent}`;
  const [identity, href] = [identify(target), target.matches("[data-copy], [download]") ? null : target.getAttribute("href")];
  return () => {
    const found = target.isConnected && identify(target) === identity ? [target] : [...document.links].filter((link) => identify(link) === identity);
    if (found.length === 1) found[0].click();
    else if (href) location.assign(href);
  };
}

addEventListener("click", (event) => {
  const target = around(event, "a[href]:not([href^='#']), [data-png]");
  if (!(target instanceof HTMLElement)) return;
  for (const field of unsent) if (field.checkValidity()) sendField(field);
  if (!pendingVisit) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  const newTab = target instanceof HTMLAnchorElement && (event.metaKey || event.ctrlKey);
  whenCurrent(newTab ? () => open(target.href) : laterClick(target), true);
}, { capture: true });

document.addEventListener("click", (event) => {
  const link = around(event, "a[href]");
  const plain = !(event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey);
  if (!plain || !(link instanceof HTMLAnchorElement) || link.hash || link.target || link.hasAttribute("download")) return;
  if (link.origin !== location.origin || link.pathname !== location.pathname) return;
  event.preventDefault();
  visit(link.href);
});

addEventListener("popstate", () => {
  if (location.search === shownSearch && !pendingVisit) return;
  waiting = [];
  unsent.clear();
  visit(location.href, "restore");
});

// A refused form shows its page at the form's own address, where a reload would send it again.
if (document.querySelector("[name=_page]")) {
  history.replaceState(null, "", document.body.dataset.url);
  shownSearch = location.search;
}
