// A case's runs in order: those that measured it, and those that should have.

// A level is a number of nanoseconds or a rate, or "failed" or "skipped". A point also has the
// `timing` of its level, and may have a `change`, a new `footprint` and an `upgrade`.
function pointsOf(series) {
  const timings = new Map(series.timings.map((each) => [each.point, each]));
  let [position, timing] = [0, series.timings[0]];
  const points = series.levels.map((level, index) => {
    position += series.run_steps[index];
    timing = timings.get(index) ?? timing;
    return { index, level, run: report.runs[position], timing };
  });
  // The code and the driver may both have moved one point.
  for (const { point, change } of [...series.changes, ...series.driver_changes]) {
    points[point].change = (1 + (points[point].change ?? 0)) * (1 + change) - 1;
  }
  for (const { point, text } of series.footprint_changes) points[point].footprint = text;
  for (const { point, text } of series.upgrades) points[point].upgrade = text;
  return points;
}

// A counter that is a time, such as `elapsed`, as a series. Its steps and noise are not known.
function seriesOfMetric(series, metric) {
  if (metric === "time") return series;
  const counter = series?.counters.find(({ name, is_time }) => is_time && name === metric);
  if (!counter) return undefined;
  const steps = new Map(counter.steps);
  let value = null;
  const levels = series.levels.map((level, point) => {
    if (steps.has(point)) value = steps.get(point);
    return isMeasured(level) ? (value ?? "missing") : level;
  });
  return { ...series, levels, changes: [], driver_changes: [], noise: null, isCounter: true };
}

// Only such runs tell how fast the branch is.
const isTrusted = (run) => !run.off_branch && !run.set_aside;

// The points that pass a test, each with where it `began`: after the trusted point before it.
function eventsOf(series, isEvent) {
  const points = pointsOf(series);
  return points.filter(isEvent).map((point) => {
    const { index, run } = point;
    const previous = points.findLast(
      (each) => each.index < index && isMeasured(each.level) && isTrusted(each.run),
    )?.run;
    return {
      ...point,
      previous,
      began: { last_good: previous?.commit, first_bad: run.commit, date: run.date },
    };
  });
}

// The measured points that lead up to a row's result, without the trials of other branches.
function trendOf({ series, result }) {
  const belongs = (run) =>
    isTrusted(run) ||
    run.id === result.run?.id ||
    (!run.set_aside && run.branch === result.run?.branch);
  return series
    ? pointsOf(series).filter(({ level, run }) => isMeasured(level) && belongs(run))
    : [];
}

const candidateRunOf = (row) => row.candidate_run ?? platformOf(row)?.candidate?.run;

// The points, and from the first of them on a "missing" one for each run without the case. Where
// its commit has a result, the case belongs to another shard or executable.
function timelineOf(row) {
  const points = new Map(pointsOf(row.series).map((point) => [point.run, point]));
  const commits = new Set([...points.keys()].map((run) => run.commit));
  const lostIn = row.verdict === "missing" && candidateRunOf(row);
  const lacksCase = (run) =>
    run.id === lostIn || (run.gpu === row.gpu && run.shows_absence && !commits.has(run.commit));
  return report.runs
    .slice(row.series.run_steps[0])
    .filter((run) => points.has(run) || lacksCase(run))
    .map((run, index) => ({ level: "missing", run, ...points.get(run), index }));
}

// A verdict says where a slowdown began. For a case that fails or is gone, the history does.
function beginningOf(row) {
  if (row.began || !row.series || !["failed", "missing"].includes(row.verdict)) return row.began;
  const candidate = candidateRunOf(row);
  const end = report.runs.findIndex((run) => run.id === candidate);
  const earlier = report.runs.slice(0, end + 1).filter((run) => run.gpu === row.gpu);
  const branch = earlier.filter((run) => run.branch === earlier.at(-1).branch);
  const measured = new Set(
    pointsOf(row.series)
      .filter((point) => isMeasured(point.level))
      .map((point) => point.run),
  );
  const good = branch.findLastIndex((run) => measured.has(run));
  // Other shards of the last good commit never had the case.
  const first = good >= 0 && branch.slice(good).find((run) => run.commit !== branch[good].commit);
  return first
    ? { last_good: branch[good].commit, first_bad: first.commit, date: first.date }
    : null;
}
