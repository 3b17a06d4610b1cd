// Time or throughput against a numeric argument, with a mark for each variant. GPU models differ in
// the shade of the mark and the dashes of the line.

// Each point with its `share` of the best speed at its argument, on its own GPU model.
function rankedLines(lines, measure) {
  const contests = groupBy(pointsIn(lines), ({ tick, row }) => `${tick} ${row.gpu}`);
  const shares = new Map(
    [...contests.values()].flatMap((points) => [
      ...sharesOfBest(
        points.map(({ row }) => row),
        measure,
      ),
    ]),
  );
  const ranked = (point) => ({ ...point, share: shares.get(point.row) });
  return lines.map((line) => ({ ...line, points: line.points.map(ranked) }));
}

// The names of as many as there are marks: those that come nearest to the best somewhere.
function leadingVariants(lines, measure) {
  const merit = ({ row, share = 1 }) => (measure.value(row) > 0 ? share : 0);
  return [...groupBy(lines, ({ name }) => name)]
    .map(([name, own]) => ({ name, best: rangeOf(pointsIn(own).map(merit))[1] }))
    .sort((a, b) => b.best - a.best)
    .slice(0, DISTINCT_MARKS)
    .map(({ name }) => name)
    .sort(NATURAL_ORDER.compare);
}

// The lines of some rows, and the address's choice among their axes and measures.
function argumentSweep(someRows, route) {
  const [axes, measures] = [argumentAxes(someRows), measuresOf(someRows)];
  if (axes.length === 0 || measures.length === 0) return null;
  const chosen = (choices, id) => choices.find((each) => each.id === id) ?? choices[0];
  const [axis, measure] = [chosen(axes, route.argument), chosen(measures, route.measure)];
  const all = rankedLines(variantLines(axis, someRows), measure);
  const [variants, gpus] = [leadingVariants(all, measure), platformsOf(someRows)];
  const lines = all
    .filter(({ name }) => variants.includes(name))
    .map((line) => ({
      ...line,
      mark: variants.indexOf(line.name),
      shade: gpus.indexOf(line.gpu),
      dashes: gpus.length > 1 ? gpus.indexOf(line.gpu) : undefined,
      title: titleAmong(someRows, line),
      rows: line.points.map(({ row }) => row),
    }));
  return { axes, axis, measures, measure, lines };
}

// The ticks are the arguments themselves, as the names spell them.
function argumentAxis(title, points) {
  const values = points.map(({ x }) => x);
  const axisFor = values.includes(0) ? evenAxis : spansFactor(values, 8) ? logAxis : linearAxis;
  const axis = axisFor(title, values);
  const ticks = points
    .map(({ x, tick }) => ({ value: x, label: tick }))
    .sort((a, b) => a.value - b.value);
  return { ...axis, ticks: () => ticks };
}

function argumentPanel({ axes, axis, measures, measure, lines: variants }, route) {
  const measuredPoint = ({ row, ...place }) => {
    const y = measure.value(row);
    return y > 0 ? [{ ...place, row, y, facts: () => resultFacts(row, measure.format(y)) }] : [];
  };
  const lines = variants.map((line) => ({ ...line, points: line.points.flatMap(measuredPoint) }));
  const points = pointsIn(lines);
  const choices = (list) => list.map(({ id, title }) => [id, shortened(title, 40)]);
  const peaks = measure === BYTE_RATE ? memoryPeaks(points.map(({ row }) => row)) : [];
  const heights = [...points.map(({ y }) => y), ...peaks.map(({ peak }) => peak)];
  const isLogarithmic = route.scale
    ? route.scale === "log"
    : !measure.isRate && spansFactor(heights, 30);
  const xAxis = argumentAxis(axis.title, points);
  const yAxis = isLogarithmic
    ? logAxis(measure.title, heights, measure.format)
    : axisFromZero(measure.title, heights, measure.format);
  const guides = peaks.map(({ title, peak }) => ({
    title,
    ends: [xAxis.low, xAxis.high].map((x) => ({ x, y: peak })),
  }));
  return panel(
    null,
    html(
      "div",
      { class: "bar" },
      html("h2", { class: "grow" }, "By argument"),
      routeButtons("argument", choices(axes), axis.id),
      routeButtons("measure", choices(measures), measure.id),
      routeButtons(
        "scale",
        [
          ["linear", "Linear"],
          ["log", "Log"],
        ],
        isLogarithmic ? "log" : "linear",
      ),
    ),
    points.length > 0
      ? plotWithLegend({ lines, guides, xAxis, yAxis })
      : faintLine("No case with this argument has this figure."),
  );
}
