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

const histories = new Map(report.series.map((series) => [seriesKey(series), series]));

function buildRows() {
  const judged = comparison.cases.map((verdict, index) => ({
    ...verdict,
    ...report.footprints[index],
    gpu: verdict.gpu ?? "",
    baseline: verdict.baseline_value ?? verdict.baseline_ns,
    candidate: verdict.candidate_value ?? verdict.candidate_ns,
    sides: report.sides[index] ?? {},
    latest: report.sides[index]?.candidate,
    series: verdict.metric === "time" ? histories.get(seriesKey(verdict)) : undefined,
  }));
  const used = new Set(judged.map((row) => row.series));
  const others = report.series
    .map((series, index) => {
      const { name, gpu, kind, unit } = series;
      return { name, gpu, kind, unit, series, metric: "time", verdict: "not compared", sides: {}, latest: report.unjudged[index] };
    })
    .filter((row) => !used.has(row.series));
  return [...judged, ...others].map((row, rank) => {
    const title = row.metric === "time" ? row.name : `${row.name} [${row.metric}]`;
    return { ...row, rank, title, searched: title.toLowerCase(), began: beginningOf(row), steps: stepsOf(row.series) };
  });
}

const rows = buildRows();
const platforms = [
  ...new Set([...comparison.platforms, ...rows].map((holder) => holder.gpu)),
].sort();
