// A browser may keep a whole page in memory for Back, even one that it was told not to store. Such a page of a visitor
// who was signed in stays hidden until the server says that they still are.
addEventListener("pageshow", async (event) => {
  const account = document.querySelector(".masthead a[href$='/account']");
  if (!event.persisted || !(account instanceof HTMLAnchorElement)) return;
  document.body.style.visibility = "hidden";
  const reply = await fetch(account.href, { headers: { Accept: "text/html" }, redirect: "manual" }).catch(() => null);
  if (reply?.ok) document.body.style.removeProperty("visibility");
  else location.reload();
});
