// The outline is a flat list, since browsers limit how deep elements nest.
const rows = [...document.getElementById("outline").children];
const toggleOf = row => row.querySelector("button");

function refresh() {
  let foldedAt = Infinity;
  for (const row of rows) {
    const depth = Number(row.dataset.depth);
    row.hidden = depth > foldedAt;
    if (!row.hidden) foldedAt = toggleOf(row)?.ariaExpanded === "false" ? depth : Infinity;
  }
}

function setAll(isOpen) {
  rows.map(toggleOf).forEach((toggle, index) => toggle?.setAttribute("aria-expanded", isOpen || index === 0));
  refresh();
}

document.getElementById("outline").addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  target.ariaExpanded = target.ariaExpanded === "false";
  refresh();
});
document.getElementById("open-all").addEventListener("click", () => setAll(true));
document.getElementById("fold-all").addEventListener("click", () => setAll(false));

for (const button of document.querySelectorAll(".copy")) {
  button.addEventListener("click", async () => {
    const source = button.nextElementSibling;
    try {
      await navigator.clipboard.writeText(source.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(source);
      button.textContent = "Selected: now copy it";
    }
  });
}
