// Joins the embedded verdicts and histories into rows: one metric of one case on one platform.

const report = JSON.parse(byId("data").textContent);
const comparison = report.comparison;

// Worst first. "not compared" is a case that only the history has.
const VERDICTS = {
  failed: { symbol: "✖", tone: "bad" },
  regressed: { symbol: "▲", tone: "bad" },
  missing: { symbol: "∅", tone: "bad" },
  inconclusive: { symbol: "?", tone: "warning" },
  accepted: { symbol: "△", tone: "" },
  improved: { symbol: "▼", tone: "good" },
  new: { symbol: "+", tone: "" },
  skipped: { symbol: "–", tone: "faint" },
  unchanged: { symbol: "=", tone: "faint" },
  "not compared": { symbol: "·", tone: "faint" },
};
const OUTCOMES = {
  fail: { symbol: "✖", tone: "bad" },
  unknown: { symbol: "?", tone: "warning" },
  pass: { symbol: "✔", tone: "good" },
};

const isRed = (row) => VERDICTS[row.verdict].tone === "bad";
const isMeasured = (level) => typeof level === "number";
const isGiven = (key) => Boolean(key) && key !== "unspecified";
const platformOf = (row) => comparison.platforms.find((platform) => platform.gpu === row.gpu);
const seriesKey = ({ name, gpu }) => JSON.stringify([name, gpu ?? ""]);

// A level is a number of nanoseconds or a rate, or "failed" or "skipped".
function pointsOf(series) {
  let run = 0;
  return series.levels.map((level, index) => {
    run += series.run_steps[index];
    return { index, level, run: report.runs[run] };
  });
}

// A verdict says where a slowdown began. For a case that fails or is gone, the history does.
function beginningOf(row) {
  if (row.began || !row.series || !["failed", "missing"].includes(row.verdict)) return row.began;
  const candidate = row.candidate_run ?? platformOf(row)?.candidate?.run;
  const end = report.runs.findIndex((run) => run.id === candidate);
  const earlier = report.runs.slice(0, end + 1).filter((run) => run.gpu === row.gpu);
  const branch = earlier.filter((run) => run.branch === earlier.at(-1).branch);
  const measured = new Set(pointsOf(row.series).filter((point) => isMeasured(point.level)).map((point) => point.run));
  const good = branch.findLastIndex((run) => measured.has(run));
  // Other shards of the last good commit never had the case.
  const first = good >= 0 && branch.slice(good).find((run) => run.commit !== branch[good].commit);
  return first ? { last_good: branch[good].commit, first_bad: first.commit, date: first.date } : null;
}

const histories = new Map(report.series.map((series) => [seriesKey(series), series]));

function buildRows() {
  const judged = comparison.cases.map((verdict, index) => ({
    ...verdict,
    ...report.footprints[index],
    gpu: verdict.gpu ?? "",
    baseline: verdict.baseline_value ?? verdict.baseline_ns,
    candidate: verdict.candidate_value ?? verdict.candidate_ns,
    sides: report.sides[index] ?? {},
    series: verdict.metric === "time" ? histories.get(seriesKey(verdict)) : undefined,
  }));
  const used = new Set(judged.map((row) => row.series));
  const others = report.series
    .filter((series) => !used.has(series))
    .map((series) => {
      const { name, gpu, kind, unit } = series;
      return { name, gpu, kind, unit, series, metric: "time", verdict: "not compared", sides: {} };
    });
  return [...judged, ...others].map((row, rank) => {
    const title = row.metric === "time" ? row.name : `${row.name} [${row.metric}]`;
    return { ...row, rank, title, searched: title.toLowerCase(), began: beginningOf(row) };
  });
}

const rows = buildRows();
const platforms = [
  ...new Set([...comparison.platforms, ...rows].map((holder) => holder.gpu)),
].sort();

const bytesPerSecond = (side) => (1e9 * side.bytes) / side.level;
const shareOfPeak = (side) => (side?.bytes && side.peak ? bytesPerSecond(side) / side.peak : null);
