"use strict";

const filter = document.getElementById("filter");
const differences = document.getElementById("differences");

function applyFilter(rows) {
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
    title.hidden = false;
    for (const list of row.querySelectorAll("details")) {
      list.open = words.some((word) => list.textContent.toLowerCase().includes(word));
    }
  }
  document.getElementById("shown").value = `${shown} of ${total} properties`;
}

if (filter) {
  const rows = Array.from(document.querySelectorAll("#properties tbody tr"), (row) => ({
    row,
    text: Array.from(row.cells, (cell) => cell.textContent).join(" ").toLowerCase(),
  }));
  document.getElementById("controls").hidden = false;
  for (const control of [filter, differences]) {
    control.addEventListener("input", () => applyFilter(rows));
  }
  applyFilter(rows);
}
