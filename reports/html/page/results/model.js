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
const isCompared = (row) => row.verdict !== "not compared";
const isMeasured = (level) => typeof level === "number";
const isGiven = (key) => Boolean(key) && key !== "unspecified";
const platformOf = (row) => comparison.platforms.find((platform) => platform.gpu === row.gpu);
const hasOwnBaseline = (row) =>
  Boolean(row.baseline_commit) && row.baseline_commit !== platformOf(row)?.baseline?.commit;
const seriesKey = ({ name, gpu }) => JSON.stringify([name, gpu ?? ""]);

report.series.forEach((series, index) => (series.upgrades = report.upgrades[index]));
const histories = new Map(report.series.map((series) => [seriesKey(series), series]));

const runsById = new Map(report.runs.map((run) => [run.id, run]));

// A row's `result` is the `level` that stands for it today, and the `run` of that. `work` has the
// bytes and operations of the same result.
function judgedRow(verdict, index) {
  const candidate = verdict.candidate_value ?? verdict.candidate_ns;
  // `--last` or `--branch` may have left the run out of the history.
  const run = runsById.get(candidateRunOf(verdict)) ?? platformOf(verdict)?.candidate;
  return {
    ...verdict,
    ...report.footprints[index],
    gpu: verdict.gpu ?? "",
    baseline: verdict.baseline_value ?? verdict.baseline_ns,
    result: { level: candidate, run },
    sides: report.sides[index] ?? {},
    work: report.sides[index]?.candidate,
    series: seriesOfMetric(histories.get(seriesKey(verdict)), verdict.metric),
  };
}

function uncomparedRow(series, index) {
  const { name, gpu, kind, unit } = series;
  const result = pointsOf(series)[series.last_result] ?? {};
  return {
    name,
    gpu,
    kind,
    unit,
    series,
    result,
    metric: "time",
    verdict: "not compared",
    sides: {},
    work: report.unjudged[index],
  };
}

function buildRows() {
  const judged = comparison.cases.map(judgedRow);
  const used = new Set(judged.map((row) => row.series));
  const others = report.series.flatMap((series, index) =>
    used.has(series) ? [] : uncomparedRow(series, index),
  );
  return [...judged, ...others].map((row, rank) => {
    const title = row.metric === "time" ? row.name : `${row.name} [${row.metric}]`;
    return {
      ...row,
      rank,
      title,
      searched: title.toLowerCase(),
      began: beginningOf(row),
      steps: stepsOf(row.series),
    };
  });
}

const allRows = buildRows();
const rowKey = ({ name, metric }, gpu) => JSON.stringify([name, metric, gpu ?? ""]);
const rowsByKey = new Map(allRows.map((row) => [rowKey(row, row.gpu), row]));

// A finding has its `rows`, the most telling first, and each of those its `finding`.
for (const finding of comparison.findings) {
  finding.rows = finding.cases.map((member) => rowsByKey.get(rowKey(member, finding.gpu)));
  for (const row of finding.rows) row.finding = finding;
}

const platforms = [
  ...new Set([...comparison.platforms, ...allRows].map((holder) => holder.gpu)),
].sort();
const comparedPlatforms = comparison.platforms.filter((platform) => platform.candidate);
const uncomparedGpus = platforms.filter(
  (gpu) => !comparedPlatforms.some((each) => each.gpu === gpu),
);
