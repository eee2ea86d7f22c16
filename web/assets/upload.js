// The upload form takes dropped files, and goes through its steps in place, so that the files stay chosen.

/** @type {AbortController | undefined} */
let pendingUpload;

function uploadInput() {
  const input = document.querySelector("#upload-form input[type=file]");
  return input instanceof HTMLInputElement ? input : null;
}

/**
 * Sends the form, and shows the server's review of it, or goes on to the page that says that it is stored.
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} submitter
 */
async function sendUpload(form, submitter) {
  const body = new FormData(form, submitter);
  body.set("resends", "true");
  pendingUpload?.abort();
  const { signal } = (pendingUpload = new AbortController());
  form.setAttribute("aria-busy", "true");
  let page;
  try {
    const response = await fetch(form.action, { method: "POST", body, signal, headers: { Accept: "text/html" } });
    if (response.redirected) return location.assign(response.url);
    page = new DOMParser().parseFromString(await response.text(), "text/html");
  } catch {
    if (signal.aborted) return;
  } finally {
    if (!signal.aborted) form.removeAttribute("aria-busy");
  }

  const review = page?.getElementById("upload-review");
  if (!review) {
    const refusal = page?.querySelector("main h1 + p")?.textContent || page?.title; // the server's, or a proxy's
    return showUploadFailure(refusal || "check the connection, and choose again any file that has changed. Sending it twice is safe.");
  }
  document.getElementById("upload-review")?.replaceWith(review);
  const next = review.querySelector("#upload-asked input[value='']:not([name=date])") ?? review.querySelector("h2");
  if (next instanceof HTMLElement) next.focus();
  announce(review.querySelector("h2")?.textContent ?? "");
}

/**
 * Says what went wrong, and leaves the form as it was filled in.
 * @param {string} reason
 */
function showUploadFailure(reason) {
  const notice = document.getElementById("upload-failure") ?? document.createElement("p");
  Object.assign(notice, { id: "upload-failure", className: "notice bad", role: "alert", textContent: `The upload failed: ${reason}` });
  const review = document.getElementById("upload-review");
  review?.append(notice);
  review?.querySelector("button.no-script")?.classList.remove("no-script");
}

document.addEventListener("submit", (event) => {
  if (!(event.target instanceof HTMLFormElement) || event.target !== uploadInput()?.form) return;
  event.preventDefault();
  if (!event.target.hasAttribute("aria-busy")) sendUpload(event.target, event.submitter); // or a double click would store twice
});

document.addEventListener("change", (event) => {
  const input = uploadInput();
  if (input?.form && event.target === input && input.files?.length) sendUpload(input.form, null);
});

// The whole page takes a drop, since the browser would answer a near miss by leaving it for the file.
for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  document.addEventListener(type, (event) => {
    const input = uploadInput();
    if (!input?.form || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    input.closest(".drop-zone")?.classList.toggle("aimed-at", type === "dragover");
    if (type !== "drop") return;
    if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
      return showUploadFailure("a folder can't be dropped. Drop the files in it, or a zip of it.");
    }
    input.files = event.dataTransfer.files;
    sendUpload(input.form, null);
  });
}
