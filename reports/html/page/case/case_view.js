// One case: its verdict, history, distributions, throughput and environment.

function tile(title, value, tone = null) {
  return value && html("div", {}, faint(title), html("strong", { class: tone }, value));
}

function elsewhereText(row) {
  const others = rows.filter((other) => other.title === row.title && other.gpu !== row.gpu);
  const line = (other) =>
    html("div", {}, routeLink(caseRoute(other), shortened(other.gpu)), " ",
      html("strong", { class: "tight" }, formatValue(other, latestValue(other))), " ", verdictBadge(other), " ", formatChange(other.change));
  const picks = [...new Set([row, ...others, ...pickedRows(currentRoute())])];
  const together = row.metric === "time" && routeLink({ ...PICKED_ROUTE, picks }, "Side by side");
  return others.length > 0 && [others.map(line), together];
}

function familyText(row) {
  const name = familyName(row);
  return families.get(name)?.includes(row) && routeLink(familyRoute(name, row.gpu), breakable(shortened(name)), ": chart by argument");
}

function verdictPanel(row) {
  const { began } = row;
  return panel(
    null,
    html(
      "div",
      { class: "bar" },
      html("h1", { tabindex: -1 }, breakable(shortened(row.title, 600))),
      html("span", { class: "headline" }, verdictBadge(row)),
      faint(`${row.kind} case on ${shortened(row.gpu)}`, row.paired && ", measured in pairs"),
      row.metric === "time" && html("label", { class: "pick-label" }, pickBox(row), "Pick"),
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
      ["Elsewhere", elsewhereText(row)],
      ["Family", familyText(row)],
    ]),
  );
}

// Without `gpu`, it shows the platform where the case is worst. The keys use `row`, `neighbour` and `history`.
function caseView(route) {
  const [row] = rowsNamed(route.case, route.gpu, route.metric);
  if (!row) return messageView(`This report has no case “${shortened(route.case)}” there.`);
  const listed = listedRows(route);
  const place = listed.indexOf(row);
  const neighbour = (by) => (place < 0 ? undefined : listed[place + by]);
  const neighbourLink = (by, text) => neighbour(by) && routeLink(caseRoute(neighbour(by)), text);
  const historyBox = html("div");
  const platform = row.verdict !== "not compared" && environmentOf(row);
  return {
    title: row.title,
    row,
    neighbour,
    content: [
      navigation(neighbourLink(-1, "Previous case"), neighbourLink(1, "Next case")),
      verdictPanel(row),
      historyBox,
      html("div", { class: "columns" }, footprintPanel(row), countersPanel(row)),
      footprintChangesPanel(row),
      html("div", { class: "columns" }, distributionPanel(row), throughputPanel(row)),
      rooflinePanel([{ title: shortened(row.name), rows: [row] }]),
      html("div", { class: "columns" }, platform && panel("Environment", environmentFacts(platform)), changePointsPanel(row)),
    ],
    update(route) {
      this.history = row.series?.levels.length > 0 ? historyPanel(row, route) : null;
      fill(historyBox, this.history);
    },
  };
}
