// One case: its verdict, history, distributions, throughput and environment.

const FINDING_ROWS = 12;

function tile(title, value, tone = null) {
  return value && html("div", {}, faint(title), html("strong", { class: tone }, value));
}

// Another row of the same case.
function relativeLine(other, title) {
  const level = html("strong", { class: "tight" }, levelText(other, other.result.level));
  const remark = isCompared(other)
    ? formatChangeOf(other, other.change)
    : faint(resultOrigin(other));
  const link = routeLink(caseRoute(other), shortened(title));
  return html("div", {}, link, " ", level, " ", verdictBadge(other), " ", remark);
}

function otherMetricsText(row) {
  const others = metricsOf(row).filter((other) => other !== row);
  return others.length > 0 && others.map((other) => relativeLine(other, other.metric));
}

function elsewhereText(row) {
  const others = allRows.filter((other) => other.title === row.title && other.gpu !== row.gpu);
  const withPicks = (route) => ({
    ...PICKED_ROUTE,
    picks: [...new Set([row, ...others, ...pickedRows(route)])],
  });
  const together = row.metric === "time" && routeLink(withPicks, "Side by side");
  return others.length > 0 && [others.map((other) => relativeLine(other, other.gpu)), together];
}

function familyText(row) {
  const name = familyName(row);
  return (
    families.get(name)?.includes(row) &&
    routeLink(familyRoute(name, row.gpu), breakable(shortened(name)), ": chart by argument")
  );
}

function uncomparedReason({ gpu }) {
  return uncomparedGpus.includes(gpu)
    ? "this GPU model has no usable run of the candidate"
    : "the candidate's run does not have this case, and the comparison did not expect it";
}

function verdictPanel(row) {
  const { began, result, finding } = row;
  const companions = finding?.rows.filter((other) => other !== row) ?? [];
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
      tile(isCompared(row) ? "Candidate" : "Last result", levelText(row, result.level)),
      tile(`Change${inTime(row)}`, formatChange(row.change), VERDICTS[row.verdict].tone),
      tile("95% interval", formatInterval(row.interval)),
      tile("Red beyond", formatChange(row.margin)),
      tile("GPU idle", formatShare(row.gpu_idle)),
    ),
    definitions([
      ["Why", isCompared(row) ? row.reason : uncomparedReason(row)],
      ["Last run", !isCompared(row) && result.run && runText(result.run)],
      ["Diagnosis", row.cause],
      ["Same finding", companions.length > 0 && firstOf(companions, FINDING_ROWS, caseWithChange)],
      ["Since", began && [`${formatDay(began.date)}: `, beginningText(began)]],
      ["Bisected", isBisected(finding) && originText(finding)],
      ["Baseline", row.baseline_commit && commitWithSubject(row.baseline_commit)],
      ["Next", commandBlock(row.next_step)],
      ["If intended", commandBlock(row.accept_step && (finding ?? row).accept_step)],
      ["For perfcheck.toml", commandBlock(row.config_lines)],
      ["Other metrics", otherMetricsText(row)],
      ["Elsewhere", elsewhereText(row)],
      ["Family", familyText(row)],
    ]),
  );
}

// Without `gpu`, it shows the platform where the case is worst. The keys use `row`, `neighbour`
// and `runChooser`.
function caseView(route) {
  const [row] = rowsNamed(route.case, route.gpu, route.metric);
  if (!row) return messageView(`This report has no case “${shortened(route.case)}” there.`);
  const listed = listedRows(route);
  const place = listed.indexOf(row);
  const neighbour = (by) => (place < 0 ? undefined : listed[place + by]);
  const neighbourLink = (by, text) => neighbour(by) && routeLink(caseRoute(neighbour(by)), text);
  const historyBox = html("div");
  const platform = isCompared(row) && environmentOf(row);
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
      rooflinePanel([{ title: shortened(row.name), mark: 0, rows: [row] }]),
      html(
        "div",
        { class: "columns" },
        platform && panel("Environment", environmentFacts(platform)),
        caseStepsPanel(row),
      ),
    ],
    update(current) {
      this.runChooser = row.series?.levels.length > 0 ? historyPanel(row, current) : null;
      fill(historyBox, this.runChooser);
    },
  };
}
