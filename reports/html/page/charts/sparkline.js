// A row's recent levels, small enough for a table cell.

const SPARKLINE_RUNS = 60;

function sparkline(row) {
  const [width, height] = [120, 22];
  const levels = (row.series ? trendOf(row).map(({ level }) => level) : row.trend)
    .slice(-SPARKLINE_RUNS)
    .filter(isMeasured);
  if (levels.length < 2) return null;
  const low = Math.min(...levels);
  const high = Math.max(...levels);
  // The full height is at least 4% of the level, so that a quiet case looks flat.
  const half = Math.max(high - low, 0.04 * Math.abs(low), Number.MIN_VALUE * 2) / 2;
  const x = linearScale(0, levels.length - 1, 1, width - 1);
  const y = linearScale((low + high) / 2 - half, (low + high) / 2 + half, height - 2, 2);
  const points = levels.map((level, index) => `${x(index).toFixed(1)},${y(level).toFixed(1)}`);
  return svg(
    "svg",
    {
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      preserveAspectRatio: "none",
      class: VERDICTS[row.verdict].tone,
      "aria-hidden": true,
    },
    svg("polyline", { class: "spark", points: points.join(" ") }),
  );
}
