// What the views of several cases share.

// It scrolls sideways, under a first column that stays.
function sideBySideTable(titles, cellRows) {
  return html(
    "div",
    { class: "scroll side-by-side", tabindex: 0, role: "group", "aria-label": "Figures" },
    simpleTable(titles, cellRows),
  );
}

// Rivals may do unequal work, so a lower rate need not be a longer time.
function standingNote(share, measure) {
  if (share === undefined) return null;
  if (share === 1) return html("div", { class: "standing good" }, "best");
  const text = measure.isRate
    ? `${formatPercentage(share)} of best`
    : `${(1 / share).toFixed(share > 0.01 ? 2 : 0)}× slower`;
  return html("div", { class: "standing faint" }, text);
}

// The GPU model is named only where it differs.
function titleAmong(someRows, { name, gpu }) {
  const several = someRows.some((row) => row.gpu !== gpu);
  return shortened(name) + (several ? ` on ${shortened(gpu, 60)}` : "");
}
