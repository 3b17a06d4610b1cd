// Time or throughput against a numeric argument, with a line for each variant.

// The lines of some rows, and the address's choice among their axes and measures.
function argumentSweep(someRows, route) {
  const [axes, measures] = [argumentAxes(someRows), measuresOf(someRows)];
  if (axes.length === 0 || measures.length === 0) return null;
  const chosen = (choices, id) => choices.find((each) => each.id === id) ?? choices[0];
  const axis = chosen(axes, route.argument);
  const lines = variantLines(axis, someRows).map((line) => ({
    ...line,
    title: titleAmong(someRows, line),
    rows: line.points.map(({ row }) => row),
  }));
  return { axes, axis, measures, measure: chosen(measures, route.measure), lines: lines.slice(0, DISTINCT_MARKS) };
}

// The ticks are the arguments themselves, as the names spell them.
function argumentAxis(title, points) {
  const values = points.map(({ x }) => x);
  const axis = (spansFactor(values, 8) ? logAxis : linearAxis)(title, values);
  const ticks = points.map(({ x, tick }) => ({ value: x, label: tick })).sort((a, b) => a.value - b.value);
  return { ...axis, ticks: () => ticks };
}

function argumentPanel({ axes, axis, measures, measure, lines: variants }, route) {
  const measuredPoint = ({ row, ...place }) => {
    const y = measure.value(row);
    return y > 0 ? [{ ...place, row, y, facts: () => caseFacts(row, measure.format(y)) }] : [];
  };
  const lines = variants.map(({ title, points }) => ({ title, points: points.flatMap(measuredPoint) }));
  const points = pointsIn(lines);
  const choices = (list) => list.map(({ id, title }) => [id, shortened(title, 40)]);
  const peaks = measure === BYTE_RATE ? memoryPeaks(points.map(({ row }) => row)) : [];
  const heights = [...points.map(({ y }) => y), ...peaks.map(({ peak }) => peak)];
  const isLogarithmic = route.scale ? route.scale === "log" : !measure.isRate && spansFactor(heights, 30);
  const xAxis = argumentAxis(axis.title, points);
  const yAxis = isLogarithmic ? logAxis(measure.title, heights, measure.format) : axisFromZero(measure.title, heights, measure.format);
  const guides = peaks.map(({ title, peak }) => ({ title, ends: [xAxis.low, xAxis.high].map((x) => ({ x, y: peak })) }));
  return panel(
    null,
    html(
      "div",
      { class: "bar" },
      html("h2", { class: "grow" }, "By argument"),
      routeButtons("argument", choices(axes), axis.id),
      routeButtons("measure", choices(measures), measure.id),
      routeButtons("scale", [["linear", "Linear"], ["log", "Log"]], isLogarithmic ? "log" : "linear"),
    ),
    points.length > 0 ? plotWithLegend({ lines, guides, xAxis, yAxis }) : note("No case with this argument has this figure."),
  );
}
