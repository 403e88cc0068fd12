"use strict";

function applyFilter(controls, rows) {
  const [filter, differences] = controls.querySelectorAll("input");
  const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  let title = null;
  let shown = 0;
  let total = 0;
  for (const { row, text } of rows) {
    if (row.classList.contains("title")) {
      title = row;
      title.hidden = true;
      continue;
    }
    row.hidden =
      !words.every((word) => text.includes(word)) ||
      (differences.checked && !row.classList.contains("differs"));
    total += 1;
    if (row.hidden) continue;
    shown += 1;
    if (title) title.hidden = false;
    for (const list of row.querySelectorAll("details")) {
      list.open = words.some((word) => list.textContent.toLowerCase().includes(word));
    }
  }
  controls.querySelector("output").value = `${shown} of ${total}`;
}

// Each set of controls stands just before its table.
for (const controls of document.querySelectorAll(".controls")) {
  const rows = Array.from(controls.nextElementSibling.querySelectorAll("tbody tr"), (row) => ({
    row,
    text: Array.from(row.cells, (cell) => cell.textContent).join(" ").toLowerCase(),
  }));
  controls.hidden = false;
  controls.addEventListener("input", () => applyFilter(controls, rows));
  applyFilter(controls, rows);
}
