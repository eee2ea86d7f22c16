// Menus that close by themselves, and the buttons that copy text or save a chart as PNG.

/**
 * Shows a word on a button for a moment.
 * @param {HTMLElement} button
 * @param {string} word
 */
function say(button, word) {
  button.dataset.said = word;
  announce(word);
  setTimeout(() => delete button.dataset.said, 1500);
}

/** @param {string} text */
async function copyText(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  // A page served over plain HTTP has no clipboard object.
  const fill = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  if (!copied) throw new Error("the browser refused to copy");
}

/**
 * Draws a standalone SVG at twice its size, and downloads the picture.
 * @param {string} source
 * @param {string} name
 */
async function savePNG(source, name) {
  const image = new Image();
  image.src = source;
  await image.decode();
  const canvas = new OffscreenCanvas(2 * image.naturalWidth, 2 * image.naturalHeight);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await canvas.convertToBlob());
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {Event} event */
function closeOtherMenus(event) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!event.composedPath().includes(menu)) menu.removeAttribute("open");
  }
}

document.addEventListener("focusin", closeOtherMenus);

document.addEventListener("click", (event) => {
  closeOtherMenus(event);

  const button = around(event, "[data-copy], [data-png]");
  if (!(button instanceof HTMLElement)) return;
  event.preventDefault();
  const failed = () => say(button, "Failed");
  if (button.dataset.png) {
    savePNG(button.dataset.png, button.dataset.name ?? "chart.png").catch(failed);
    return;
  }
  const text = button instanceof HTMLAnchorElement ? button.href : button.parentElement?.querySelector("code")?.textContent;
  copyText(text ?? "").then(() => say(button, "Copied"), failed);
});

document.addEventListener("keydown", (event) => {
  const menu = document.querySelector(".menu[open]");
  if (event.key !== "Escape" || !menu) return;
  menu.removeAttribute("open");
  menu.querySelector("summary")?.focus();
});
