// Changes the page into another version of itself.

/**
 * Makes an element like another, keeping the nodes that are in both, and so their focus and scroll position.
 * @param {Element} old
 * @param {Element} next
 * @param {Set<Element>} editing the fields whose values must be left alone
 */
function morph(old, next, editing) {
  const edited = editing.has(old) && old.getAttribute("name") === next.getAttribute("name");
  const keeps = (/** @type {string} */ name) => name === "open" || (edited && (name === "value" || name === "checked"));
  for (const name of old.getAttributeNames()) {
    if (!next.hasAttribute(name) && !keeps(name)) old.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (old.getAttribute(name) !== value && !keeps(name)) old.setAttribute(name, value);
  }
  if (edited) return;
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
    if (old.value !== old.defaultValue && old.type !== "checkbox") old.value = old.defaultValue;
  }
}

/**
 * Pairs children by id where they have one, and otherwise by their tag and order.
 * @param {Element} old
 * @param {Element} next
 * @param {Set<Element>} editing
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
