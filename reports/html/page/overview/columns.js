// The columns of the list, and which rows it has in what order.

// A narrow list has no column for the baseline, which is the only time of a row that is gone.
function latestCell(row) {
  const { level } = row.result;
  if (level || level === 0) return [levelText(row, level), originNote(row)];
  return (
    isMeasured(row.baseline) &&
    html("span", { class: "faint without-extra" }, "was ", formatValue(row, row.baseline))
  );
}

// `value` is what a column sorts by; `down` makes the greatest come first at the first click.
const ALL_COLUMNS = [
  { id: "pick", title: "", cell: pickBox },
  { id: "verdict", title: "Verdict", value: (row) => row.rank, cell: verdictBadge },
  { id: "name", title: "Case", value: (row) => row.title, cell: caseAnchor },
  {
    id: "platform",
    title: "Platform",
    style: "faint small",
    value: (row) => (platforms.length > 1 ? row.gpu : null),
    cell: (row) => shortened(row.gpu),
  },
  {
    id: "baseline",
    title: "Baseline",
    style: "number extra",
    down: true,
    value: (row) => row.baseline,
    cell: (row) => [
      formatValue(row, row.baseline),
      hasOwnBaseline(row) && faintLine(`at ${shortCommit(row.baseline_commit)}`),
    ],
  },
  {
    id: "latest",
    title: "Latest",
    style: "number",
    down: true,
    value: measuredLevel,
    cell: latestCell,
  },
  {
    id: "change",
    title: "Change",
    style: "number",
    down: true,
    value: (row) => row.change,
    cell: (row) =>
      html(
        "span",
        { class: `badge ${VERDICTS[row.verdict].tone}` },
        formatChangeOf(row, row.change),
      ),
  },
  {
    id: "interval",
    title: "95% interval",
    style: "number faint small detail",
    down: true,
    value: (row) => row.interval?.[0],
    cell: (row) => formatInterval(row.interval),
  },
  {
    id: "since",
    title: "Since",
    style: "tight small widest",
    value: (row) => row.began?.date,
    cell: (row) => row.began && formatDay(row.began.date),
  },
  {
    id: "step",
    title: "Step",
    style: "number",
    value: (row, route) => listedStep(row, route)?.change,
    cell: (row, route) => stepText(row, listedStep(row, route)),
  },
  {
    id: "stepped",
    title: "Step on",
    style: "tight faint small roomy",
    down: true,
    value: (row, route) => listedStep(row, route)?.run.date,
    cell: (row, route) => formatDay(listedStep(row, route)?.run.date ?? ""),
  },
  {
    id: "peak",
    title: "Of peak",
    style: "number extra",
    down: true,
    value: (row) => shareOfPeak(row.work),
    cell: (row) => formatShare(shareOfPeak(row.work)),
  },
  {
    id: "noise",
    title: "Noise",
    style: "number faint small extra",
    down: true,
    value: (row) => row.series?.noise,
    cell: (row) => formatNoise(row.series?.noise),
  },
  { id: "trend", title: "Recent runs", style: "roomy", cell: sparkline },
];

// Latest has words for the rows without a value.
const hasValues = (column) =>
  allRows.some((row) => (column.value(row, { days: Infinity }) ?? null) !== null);
const COLUMNS = ALL_COLUMNS.filter(
  (column) => !column.value || column.id === "latest" || hasValues(column),
);

function sortingOf(route) {
  const [, minus, id] = /^(-?)(.*)$/s.exec(route.sort ?? "");
  const column = COLUMNS.find((each) => each.id === id && each.value);
  return column
    ? { column, sign: minus ? -1 : 1 }
    : { column: COLUMNS.find((each) => each.id === "verdict"), sign: 1 };
}

// Rows without a value come last in either direction.
function listedRows(route) {
  const { column, sign } = sortingOf(route);
  return searched(onPlatforms(allRows, route.platform), route.q)
    .filter(
      (row) => !route.show || (route.show === "red" ? isRed(row) : row.verdict === route.show),
    )
    .filter((row) => !route.steps || listedStep(row, route))
    .map((row) => ({ row, value: column.value(row, route) ?? null }))
    .sort(({ value: a }, { value: b }) => {
      if (a === null || b === null) return (a === null) - (b === null);
      return sign * (typeof a === "string" ? NATURAL_ORDER.compare(a, b) : a - b);
    })
    .map(({ row }) => row);
}
