// The quantities by which cases can be set against each other.

const perSecond = (side, amount) => (side?.[amount] > 0 && side.level > 0 ? (1e9 * side[amount]) / side.level : null);
const shareOfPeak = (side) => (side?.bytes && side.peak ? perSecond(side, "bytes") / side.peak : null);

// A case that only the history has shows its last level there.
const latestValue = (row) => (row.verdict === "not compared" ? row.series.levels.findLast(isMeasured) : row.candidate);

// Time, or a rate that a program prints.
function levelMeasure(unit) {
  return {
    id: unit ?? "time",
    title: unit ?? "Time",
    isRate: Boolean(unit),
    value: (row) => (row.unit === unit ? latestValue(row) : null),
    format: (value, digits) => formatLevel({ unit }, value, digits),
  };
}

function throughputMeasure(id, title, format) {
  return { id, title, format, isRate: true, value: (row) => perSecond(row.latest, id) };
}

const OPERATION_RATE = throughputMeasure("operations", "Operations/s", formatOperationRate);
const BYTE_RATE = throughputMeasure("bytes", "Bytes/s", formatThroughput);

const levelMeasuresOf = (someRows) => [...new Set(someRows.map((row) => row.unit))].map(levelMeasure);

// Those that some row has, the most widely known first. Among equals a throughput leads, since
// times that span decades hide the differences between variants.
function measuresOf(someRows) {
  const known = (measure) => someRows.filter((row) => measure.value(row) > 0).length;
  return [OPERATION_RATE, BYTE_RATE, ...levelMeasuresOf(someRows)].filter(known).sort((a, b) => known(b) - known(a));
}

// "best", or how far a row is behind the best of its rivals. Nothing if it has no rival.
function standing(row, rivals, measure) {
  const cost = (each) => (measure.isRate ? 1 / measure.value(each) : measure.value(each));
  const measured = rivals.filter((each) => measure.value(each) > 0);
  if (measured.length < 2 || !measured.includes(row)) return null;
  const ratio = cost(row) / Math.min(...measured.map(cost));
  return ratio === 1 ? "best" : `${ratio.toFixed(ratio < 100 ? 2 : 0)}× slower`;
}
