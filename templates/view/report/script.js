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

const slider = document.getElementById("slider");
if (slider) {
  const steps = JSON.parse(slider.dataset.steps);
  const withLabel = Number(slider.dataset.with);
  const withoutLabel = Number(slider.dataset.without);
  const amount = weight => Math.max(weight, 0).toLocaleString("en", { maximumFractionDigits: 2 });
  const percent = share => `${(100 * share).toFixed(1)}%`;
  const show = () => {
    const [threshold, found, mistaken, place] = steps[slider.value];
    const cells = [found, withLabel - found, mistaken, withoutLabel - mistaken];
    document.querySelectorAll("#matrix td").forEach((cell, index) => (cell.textContent = amount(cells[index])));
    const precision = found + mistaken > 0 ? percent(found / (found + mistaken)) : "unknown";
    const accuracy = percent((cells[0] + cells[3]) / (withLabel + withoutLabel));
    document.getElementById("trade").textContent =
      `Recall ${percent(found / withLabel)}, precision ${precision}, accuracy ${accuracy}.`;
    document.getElementById("chosen").textContent = threshold;
    document.getElementById("flag-number").textContent = threshold;
    document.getElementById("cursor").setAttribute("transform", `translate(${place})`);
    document.querySelector(".flag .copy").textContent = "Copy";
    slider.ariaValueText = threshold;
  };
  slider.addEventListener("input", show);
  show();
}
