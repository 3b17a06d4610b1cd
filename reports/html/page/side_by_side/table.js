// What the views of several cases share.

// It scrolls sideways, under a first column that stays.
function sideBySideTable(titles, cellRows) {
  return html("div", { class: "scroll side-by-side", tabindex: 0, role: "group", "aria-label": "Figures" }, simpleTable(titles, cellRows));
}

function standingNote(row, rivals, measure) {
  const text = standing(row, rivals, measure);
  return text && html("div", { class: text === "best" ? "standing good" : "standing faint" }, text);
}

// The GPU model is named only where it differs.
function titleAmong(someRows, { name, gpu }) {
  const several = someRows.some((row) => row.gpu !== gpu);
  return shortened(name) + (several ? ` on ${shortened(gpu, 60)}` : "");
}
