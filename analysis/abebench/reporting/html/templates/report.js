// A link into a fold opens it, which not every browser does by itself.
function reveal(hash) {
  const target = document.getElementById(decodeURIComponent(hash.slice(1)));
  for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details"))
    fold.open = true;
  target?.scrollIntoView({ inline: "center" });
}
addEventListener("load", () => reveal(location.hash));
addEventListener("hashchange", () => reveal(location.hash));
addEventListener("click", (event) => reveal(event.target.closest("a[href^='#']")?.hash ?? ""));
addEventListener("beforeprint", () =>
  document.querySelectorAll("details.printed").forEach((fold) => (fold.open = true)));
