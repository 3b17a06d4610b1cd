// Both sides' samples as histograms on one axis, with a tick for each round's mean.

const SIDE_NAMES = ["baseline", "candidate"];
const SIDE_HEIGHT = 92;

function sideHistogram(name, side, x, edges, top) {
  const floor = top + SIDE_HEIGHT - 18;
  const binWidth = (edges.right - edges.left) / side.counts.length;
  const height = linearScale(0, Math.max(...side.counts, 1), 0, SIDE_HEIGHT - 40);
  const bins = side.counts.map((count, bin) => {
    const place = { x: edges.left + bin * binWidth, y: floor - height(count) };
    return (
      count > 0 &&
      svg("rect", { class: "bins", ...place, width: binWidth - 1, height: height(count) })
    );
  });
  const outside = side.samples - side.counts.reduce((sum, count) => sum + count);
  const samples = side.samples > 0 ? counted(side.samples, "sample") : "no samples kept";
  const caption = `${name}: ${counted(side.rounds.length, "round")}, ${samples}`;
  return svg(
    "g",
    { class: `side-${name}` },
    bins,
    stroke("grid", edges.left, floor, edges.right, floor),
    side.rounds.map((mean) => stroke("step", x(mean), floor + 3, x(mean), floor + 13)),
    svgText(
      outside > 0 ? `${caption} (${outside} off the axis)` : caption,
      edges.left,
      top + 14,
      "start",
      "halo",
    ),
  );
}

function distributionChart(row, names, width) {
  const { sides } = row;
  const edges = { left: 4, right: width - 4 };
  const x = linearScale(sides.low, sides.high, edges.left, edges.right);
  const bottom = names.length * SIDE_HEIGHT;
  const ticks = roundTicks(sides.low, sides.high, width / 110, levelMeasure(row.unit).format)
    .filter(({ value }) => x(value) > 30 && x(value) < width - 30)
    .map((tick) => [
      stroke("grid", x(tick.value), 20, x(tick.value), bottom),
      svgText(tick.label, x(tick.value), bottom + 14, "middle"),
    ]);
  return svg(
    "svg",
    { width, height: bottom + 20, role: "img", "aria-label": `Samples of ${names.join(" and ")}` },
    ticks,
    names.map((name, index) => sideHistogram(name, sides[name], x, edges, index * SIDE_HEIGHT)),
  );
}

function distributionPanel(row) {
  const names = SIDE_NAMES.filter((name) => row.sides[name]);
  if (names.length === 0) return null;
  return panel(
    "Distributions",
    chartBox((width) => distributionChart(row, names, width)),
    html(
      "div",
      { class: "legend" },
      "Bars count samples. The ticks under them are the rounds' means.",
    ),
  );
}
