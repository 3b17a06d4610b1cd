// The picked cases: a column of facts for each, and charts that hold them all.

const shownRate = (measure) => (row) => measure.format(measure.value(row));
const kernelsOf = (row) => row.footprint?.kernels ?? [];

// A fact that no picked case has is left out.
function pickedFacts(picked) {
  const withStanding = (measure, row) => measure.value(row) > 0 && [shownRate(measure)(row), standingNote(row, picked, measure)];
  const lastRun = (row) => row.series && pointsOf(row.series).findLast(({ level }) => isMeasured(level))?.run;
  const measuredAt = (row) => (row.verdict === "not compared" ? lastRun(row) : isMeasured(row.candidate) && platformOf(row)?.candidate);
  return [
    ["Verdict", verdictBadge],
    ...[...levelMeasuresOf(picked), BYTE_RATE, OPERATION_RATE].map((measure) => [measure.title, (row) => withStanding(measure, row)]),
    ["Of memory's peak", (row) => formatShare(shareOfPeak(row.latest))],
    ["Baseline", (row) => formatValue(row, row.baseline)],
    ["Change", (row) => formatChange(row.change)],
    ["Noise", (row) => formatNoise(row.series?.noise)],
    ["Launches", (row) => row.footprint && formatCount(kernelsOf(row).reduce((sum, kernel) => sum + kernel.launches, 0))],
    ["Most registers", (row) => formatCount(Math.max(...kernelsOf(row).map((kernel) => kernel.registers)) || null)],
    ["Peak device memory", (row) => formatCounter("peak_device_bytes", row.footprint?.peak_device_bytes)],
    ["Measured at", (row) => measuredAt(row) && [commitLink(measuredAt(row).commit), note(formatDay(measuredAt(row).date))]],
  ]
    .map(([title, cell]) => [title, ...picked.map(cell)])
    .filter((cells) => cells.slice(1).some(Boolean));
}

function pickedTable(picked) {
  const heading = (row) => [caseAnchor(row), note(shortened(row.gpu))];
  const remover = (row, index) =>
    button("Remove", () => changeView({ picks: picked.filter((other) => other !== row) }), { id: `remove-${index}` });
  return sideBySideTable(["", ...picked.map(heading)], [...pickedFacts(picked), ["", ...picked.map(remover)]]);
}

// Times share a chart, and so do rates of one unit.
function pickedHistoryPanel(picked, measure) {
  const pointsOfRow = (row) =>
    (row.series && levelMeasure(row.unit).id === measure.id ? pointsOf(row.series) : [])
      .filter(({ level, run }) => isMeasured(level) && level > 0 && !run.set_aside)
      .map(({ level, run }) => ({
        x: Date.parse(run.date),
        y: level,
        facts: () => [caseFacts(row, measure.format(level)), " at ", commitWithSubject(run.commit), faint(" · ", runFacts(run))],
      }))
      .sort((a, b) => a.x - b.x);
  const lines = picked.map((row) => ({ title: titleAmong(picked, row), points: pointsOfRow(row) }));
  if (!lines.some(({ points }) => points.length > 1)) return null;
  const [dates, levels] = ["x", "y"].map((key) => pointsIn(lines).map((point) => point[key]));
  const yAxis = (spansFactor(levels, 30) ? logAxis : axisFromZero)(measure.title, levels, measure.format);
  return panel("History", plotWithLegend({ lines, xAxis: dateAxis(dates), yAxis }));
}

function pickedPanels(route) {
  const picked = pickedRows(route);
  const unknown = route.picks.filter(({ name, gpu }) => rowsNamed(name, gpu).length === 0);
  const sweep = argumentSweep(picked, route);
  return [
    panel(
      null,
      html("h1", { tabindex: -1 }, "Side by side"),
      bulletList("Not in this report", "warning", unknown.map(({ name, gpu }) => shortened(gpu ? `${name} on ${gpu}` : name))),
      picked.length > 0 ? pickedTable(picked) : html("p", {}, "Tick cases in the overview's list to read them here."),
    ),
    sweep?.lines.some(({ points }) => points.length > 1) && argumentPanel(sweep, route),
    levelMeasuresOf(picked).map((measure) => pickedHistoryPanel(picked, measure)),
    rooflinePanel(picked.map((row) => ({ title: titleAmong(picked, row), rows: [row] }))),
  ];
}

function pickedView() {
  const body = html("div");
  return { title: "Side by side", content: [navigation(), body], update: (route) => fill(body, pickedPanels(route)) };
}
