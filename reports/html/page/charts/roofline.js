// Operations per second against operations per byte, under the roof of the memory's bandwidth.
// No peak of arithmetic is recorded, so the roof has no flat part.

// One for each GPU model and peak. Only device cases have one.
function memoryPeaks(someRows) {
  const limited = someRows.filter((row) => row.work?.peak > 0);
  limited.sort((a, b) => platforms.indexOf(a.gpu) - platforms.indexOf(b.gpu));
  return [...groupBy(limited, (row) => `${row.gpu} ${row.work.peak}`).values()].map(
    ([{ gpu, work }]) => ({
      peak: work.peak,
      title: `memory's peak of ${shortened(gpu, 60)}, ${formatThroughput(work.peak)}`,
    }),
  );
}

function rooflinePoint(row) {
  const side = row.work;
  const y = OPERATION_RATE.value(row);
  if (!y || !shareOfPeak(side)) return [];
  const x = side.operations / side.bytes;
  const share = formatShare(shareOfPeak(side));
  const figures = `${formatOperationRate(y)} at ${x.toPrecision(3)} op/B, ${share} of the roof`;
  return [{ row, x, y, facts: () => resultFacts(row, figures) }];
}

// Each group has a `title` and `rows`, which share its `mark` and `shade`.
function rooflinePanel(groups) {
  const lines = groups.map(({ title, mark, shade, rows }) => ({
    title,
    mark,
    shade,
    isScattered: true,
    points: rows.flatMap(rooflinePoint),
  }));
  const points = pointsIn(lines);
  if (points.length === 0) return null;
  const xAxis = logAxis(
    "operations per byte",
    points.flatMap(({ x }) => [x / 2, x * 2]),
    (value) => `${Number(value.toPrecision(3))}`,
  );
  const guides = memoryPeaks(points.map(({ row }) => row)).map(({ title, peak }) => ({
    title,
    ends: [xAxis.low, xAxis.high].map((x) => ({ x, y: x * peak })),
  }));
  const heights = [...points, ...guides.flatMap(({ ends }) => ends)].map(({ y }) => y);
  return panel(
    "Roofline",
    plotWithLegend({
      lines,
      guides,
      xAxis,
      yAxis: logAxis(OPERATION_RATE.title, heights, formatOperationRate),
    }),
    faintLine(
      "The card's peak of arithmetic is not recorded, ",
      "so a case far below the roof may be bound by that.",
    ),
  );
}
