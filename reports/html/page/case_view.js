// One case: its verdict, history, distributions, throughput and environment.

function tile(title, value, tone = null) {
  return value && html("div", {}, faint(title), html("strong", { class: tone }, value));
}

function verdictPanel(row) {
  const { began } = row;
  const elsewhere = rows.filter((other) => other.title === row.title && other.gpu !== row.gpu);
  const otherLink = (other) =>
    html("div", {}, html("a", { href: caseLink(other) }, shortened(other.gpu)), " ", verdictBadge(other), " ", formatChange(other.change));
  return panel(
    null,
    html(
      "div",
      { class: "bar" },
      html("h1", { tabindex: -1 }, shortened(row.title, 600)),
      html("span", { class: "headline" }, verdictBadge(row)),
      faint(`${row.kind} case on ${shortened(row.gpu)}`, row.paired && ", measured in pairs"),
    ),
    html(
      "div",
      { class: "tiles" },
      tile("Baseline", formatValue(row, row.baseline)),
      tile("Candidate", formatValue(row, row.candidate)),
      tile("Change", formatChange(row.change), VERDICTS[row.verdict].tone),
      tile("95% interval", formatInterval(row.interval)),
      tile("Red beyond", formatChange(row.margin)),
    ),
    definitions([
      ["Why", row.reason],
      ["Footprint", row.cause],
      ["Since", began && [`${formatDay(began.date)}: `, beginningText(began)]],
      ["Baseline", row.baseline_commit && commitWithSubject(row.baseline_commit)],
      ["Next", commandBlock(row.next_step)],
      ["If intended", commandBlock(row.accept_step)],
      ["For perfcheck.toml", commandBlock(row.config_lines)],
      ["Elsewhere", elsewhere.length > 0 && elsewhere.map(otherLink)],
    ]),
  );
}

// Fills `target`, and returns what the keys need.
function showCase(target, route) {
  const row = rowOfRoute(route);
  const back = html("a", { class: "back", href: overviewLink() }, "← Overview");
  if (!row) {
    fill(target, html("nav", { class: "bar" }, back), panel(null, `This report has no case “${shortened(route.case)}” there.`));
    return {};
  }
  const listed = listedRows(route);
  const place = listed.indexOf(row);
  const neighbour = (by) => (place < 0 ? undefined : listed[place + by]);
  const neighbourLink = (by, text) => neighbour(by) && html("a", { href: caseLink(neighbour(by)) }, text);
  const chart = row.series?.levels.length > 0 ? historyPanel(row, route) : null;
  const platform = row.verdict !== "not compared" && environmentOf(row);
  fill(
    target,
    html("nav", { class: "bar" }, back, neighbourLink(-1, "Previous case"), neighbourLink(1, "Next case")),
    verdictPanel(row),
    chart,
    html("div", { class: "columns" }, footprintPanel(row), countersPanel(row)),
    footprintChangesPanel(row),
    html("div", { class: "columns" }, distributionPanel(row), throughputPanel(row)),
    html("div", { class: "columns" }, platform && panel("Environment", environmentFacts(platform)), changePointsPanel(row)),
  );
  return { row, neighbour, chart };
}
