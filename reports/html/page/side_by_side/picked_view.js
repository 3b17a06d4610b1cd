// The picked cases: a column of facts for each, and charts that hold them all.

const kernelsOf = (row) => row.footprint?.kernels ?? [];
const metricOf = ({ name, gpu }, metric) => rowsByKey.get(rowKey({ name, metric }, gpu));

// A level's line of the table also says if a case has `failed` instead.
function measureFact(picked, measure) {
  const shares = sharesOfBest(picked, measure);
  const cell = (row) => {
    const value = measure.value(row);
    if (value > 0) return [measure.format(value), standingNote(shares.get(row), measure)];
    return levelMeasure(row.unit).id === measure.id && levelText(row, row.result.level);
  };
  return [measure.title, cell];
}

function measuredAt({ result: { level, run } }) {
  return (
    level &&
    run && [
      commitLink(run.commit),
      [formatDay(run.date), ...runCaveats(run)].map((text) => faintLine(text)),
    ]
  );
}

// A fact that no picked case has is left out.
function pickedFacts(picked) {
  return [
    ["Verdict", verdictBadge],
    ...[...levelMeasuresOf(picked), BYTE_RATE, OPERATION_RATE].map((measure) =>
      measureFact(picked, measure),
    ),
    ["Elapsed", (row) => formatTime(metricOf(row, "elapsed")?.candidate_ns)],
    ["GPU idle", (row) => formatShare(metricOf(row, "elapsed")?.gpu_idle)],
    ["Host time", (row) => formatTime(metricOf(row, "host")?.candidate_ns)],
    ["Of memory's peak", (row) => formatShare(shareOfPeak(row.work))],
    ["Baseline", (row) => formatValue(row, row.baseline)],
    ["Change", (row) => formatChangeOf(row, row.change)],
    ["Noise", (row) => formatNoise(row.series?.noise)],
    [
      "Launches",
      (row) =>
        row.footprint &&
        formatCount(kernelsOf(row).reduce((sum, kernel) => sum + kernel.launches, 0)),
    ],
    [
      "Most registers",
      (row) => formatCount(Math.max(...kernelsOf(row).map((kernel) => kernel.registers)) || null),
    ],
    [
      "Peak device memory",
      (row) => formatCounter("peak_device_bytes", row.footprint?.peak_device_bytes),
    ],
    ["Measured at", measuredAt],
  ]
    .map(([title, cell]) => [title, ...picked.map(cell)])
    .filter((cells) => cells.slice(1).some(Boolean));
}

// A variant has one mark in every chart, shaded by GPU model. A case on no line has its own.
function markedGroups(picked, lines) {
  const alone = picked.filter((row) => !lines.some((line) => line.rows.includes(row)));
  const names = [...new Set([...lines, ...alone].map(({ name }) => name))];
  const gpus = platformsOf(picked);
  const groupOf = (row) => ({
    title: titleAmong(picked, row),
    mark: names.indexOf(row.name),
    shade: gpus.indexOf(row.gpu),
    rows: [row],
  });
  return [...lines, ...alone.map(groupOf)];
}

function pickedTable(picked, groups) {
  const markOf = (row) => {
    const { mark, shade } = groups.find((group) => group.rows.includes(row));
    return legendMark(mark, shade);
  };
  const heading = (row) => [
    legendIcon(markOf(row)),
    caseAnchor(row),
    faintLine(shortened(row.gpu)),
  ];
  const remover = (row, index) =>
    button("Remove", () => setPicked([row], false), { id: `remove-${index}` });
  return sideBySideTable(
    ["", ...picked.map(heading)],
    [...pickedFacts(picked), ["", ...picked.map(remover)]],
  );
}

// Times share a chart, and so do rates of one unit.
function pickedHistoryPanel(picked, groups, measure) {
  const pointsOfRow = (row) =>
    (levelMeasure(row.unit).id === measure.id ? trendOf(row) : [])
      .filter(({ level }) => level > 0)
      .map(({ level, run }) => ({
        x: Date.parse(run.date),
        y: level,
        facts: () => [caseFacts(row, measure.format(level)), " at ", runText(run)],
      }))
      .sort((a, b) => a.x - b.x);
  const unstyled = groups.flatMap(({ mark, shade, rows }) =>
    rows.map((row) => ({ title: titleAmong(picked, row), mark, shade, points: pointsOfRow(row) })),
  );
  const lines = [...groupBy(unstyled, ({ mark }) => mark).values()].flatMap((alike) =>
    alike.map((line, dashes) => ({ ...line, dashes })),
  );
  if (!lines.some(({ points }) => points.length > 1)) return null;
  const [dates, levels] = ["x", "y"].map((key) => pointsIn(lines).map((point) => point[key]));
  const yAxis = (spansFactor(levels, 30) ? logAxis : axisFromZero)(
    measure.title,
    levels,
    measure.format,
  );
  return panel("History", plotWithLegend({ lines, xAxis: dateAxis(dates), yAxis }));
}

function pickedPanels(route) {
  const picked = pickedRows(route);
  const unknown = route.picks.filter(({ name, gpu }) => rowsNamed(name, gpu).length === 0);
  const sweep = argumentSweep(picked, route);
  const hasSweep = sweep?.lines.some(({ points }) => points.length > 1);
  const groups = markedGroups(picked, hasSweep ? sweep.lines : []);
  return [
    panel(
      null,
      html("h1", { tabindex: -1 }, "Side by side"),
      bulletList(
        "Not in this report",
        "warning",
        unknown.map(({ name, gpu }) => shortened(gpu ? `${name} on ${gpu}` : name)),
      ),
      picked.length > 0
        ? pickedTable(picked, groups)
        : html("p", {}, "Tick cases in the overview's list to read them here."),
    ),
    hasSweep && argumentPanel(sweep, route),
    levelMeasuresOf(picked).map((measure) => pickedHistoryPanel(picked, groups, measure)),
    rooflinePanel(groups),
  ];
}

function pickedView() {
  const body = html("div");
  return {
    title: "Side by side",
    content: [navigation(), body],
    update: (route) => fill(body, pickedPanels(route)),
  };
}
