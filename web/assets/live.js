// Updates a page in place when a form marked data-live changes, or a link to the same page is followed.
// The server renders everything, so the result is always what a reload of the new URL would show.
// All the scripts are served as one module, and share their top-level names.

/** @type {AbortController | undefined} */
let pendingVisit;
let shownSearch = location.search;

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
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    if (signal.aborted) return;
  }
  // Whatever isn't a page of this version of the server is for the browser to show: a proxy's error, say.
  const version = (/** @type {Document} */ of) => of.querySelector("script")?.getAttribute("src");
  const address = page?.body.dataset.url;
  if (!page || !address || version(page) !== version(document)) {
    location.assign(url);
    return;
  }

  if (entry === "push" && address !== location.pathname + location.search) history.pushState(null, "", address);
  shownSearch = location.search;
  document.title = page.title;
  const focused = document.activeElement;
  const heir = focused?.closest("details, .chart-body")?.querySelector("summary, .plot-area");
  morph(document.body, page.body, entry === "restore" ? null : focused);
  // A link such as "Clear" is gone once it has done its work, and hands the focus to the control that it belongs to.
  const next = focused?.isConnected ? focused : heir;
  if (next instanceof HTMLElement || next instanceof SVGElement) next.focus({ preventScroll: true });
  document.dispatchEvent(new Event("updated"));
  announce(`Updated: ${page.title}`);
}

/**
 * Makes an element like another, keeping the nodes that are in both, and so their focus and scroll position.
 * @param {Element} old
 * @param {Element} next
 * @param {Element | null} editing a field whose text must be left alone
 */
function morph(old, next, editing) {
  const keeps = (/** @type {string} */ name) => name === "open" || (old === editing && name === "value" && isTyped(old));
  for (const name of old.getAttributeNames()) {
    if (!next.hasAttribute(name) && !keeps(name)) old.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (old.getAttribute(name) !== value && !keeps(name)) old.setAttribute(name, value);
  }
  // Comparing thousands of marks or rows takes longer than replacing them.
  if (old.matches("svg, table, select") && !old.querySelector(":focus")) {
    const chosen = next instanceof HTMLSelectElement ? next.value : "";
    old.replaceChildren(...next.childNodes);
    if (old instanceof HTMLSelectElement) old.value = chosen;
    return;
  }
  morphChildren(old, next, editing);
  if (old instanceof HTMLInputElement && old.type !== "file") {
    old.checked = old.defaultChecked;
    if (old !== editing && old.value !== old.defaultValue && old.type !== "checkbox") old.value = old.defaultValue;
  }
}

/**
 * Pairs children by id where they have one, and otherwise by their tag and order.
 * @param {Element} old
 * @param {Element} next
 * @param {Element | null} editing
 */
function morphChildren(old, next, editing) {
  const key = (/** @type {Node} */ node) => `${node.nodeName}#${node instanceof Element ? node.getAttribute("id") ?? "" : ""}`;
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of old.childNodes) spare.get(key(node))?.push(node) ?? spare.set(key(node), [node]);

  const wanted = [...next.childNodes].map((node) => {
    const match = spare.get(key(node))?.shift();
    if (!(match instanceof Element && node instanceof Element)) {
      match?.remove();
      return node;
    }
    morph(match, node, editing);
    return match;
  });
  for (const unused of [...spare.values()].flat()) unused.remove();
  let cursor = old.firstChild;
  for (const node of wanted) {
    if (node === cursor) cursor = node.nextSibling;
    else old.insertBefore(node, cursor);
  }
}

/** @param {Element} field */
function isTyped(field) {
  return field instanceof HTMLInputElement && field.type !== "checkbox" && field.type !== "radio";
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 */
function submitLive(form, submitter) {
  const url = new URL(form.getAttribute("action") ?? "", location.href);
  url.search = "";
  for (const [name, value] of new FormData(form, submitter)) url.searchParams.append(name, String(value));
  visit(url);
}

document.addEventListener("change", (event) => {
  const field = event.target;
  if (!(field instanceof HTMLInputElement || field instanceof HTMLSelectElement) || !field.form?.matches("[data-live]")) return;
  // A date field reports each digit of a year as a change: 0002, 0020, 0202.
  const halfTyped = field.type === "date" && field.value.startsWith("0");
  if (!halfTyped && field.checkValidity()) submitLive(field.form, null);
});

document.addEventListener("submit", (event) => {
  if (!(event.target instanceof HTMLFormElement) || !event.target.matches("[data-live]")) return;
  event.preventDefault();
  submitLive(event.target, event.submitter);
});

document.addEventListener("click", (event) => {
  const link = around(event, "a[href]");
  const plain = !(event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey);
  if (!plain || !(link instanceof HTMLAnchorElement) || link.hash || link.target || link.hasAttribute("download")) return;
  if (link.origin !== location.origin || link.pathname !== location.pathname) return;
  event.preventDefault();
  visit(link.href);
});

addEventListener("popstate", () => {
  if (location.search !== shownSearch || document.querySelector("main[aria-busy]")) visit(location.href, "restore");
});
