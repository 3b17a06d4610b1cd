// The quantities by which cases can be set against each other.

const perSecond = (side, amount) =>
  side?.[amount] > 0 && side.level > 0 ? (1e9 * side[amount]) / side.level : null;
const shareOfPeak = (side) =>
  side?.bytes && side.peak ? perSecond(side, "bytes") / side.peak : null;

const measuredLevel = ({ result }) => (isMeasured(result.level) ? result.level : null);

// Time, or a rate that a program prints.
function levelMeasure(unit) {
  return {
    id: unit ?? "time",
    title: unit ?? "Time",
    isRate: Boolean(unit),
    value: (row) => (row.unit === unit ? measuredLevel(row) : null),
    format: (value, digits) => formatLevel({ unit }, value, digits),
  };
}

function throughputMeasure(id, title, format) {
  return { id, title, format, isRate: true, value: (row) => perSecond(row.work, id) };
}

const OPERATION_RATE = throughputMeasure("operations", "Operations/s", formatOperationRate);
const BYTE_RATE = throughputMeasure("bytes", "Bytes/s", formatThroughput);

const levelMeasuresOf = (someRows) =>
  [...new Set(someRows.map((row) => row.unit))].map(levelMeasure);

// Those that some row has, the most widely known first. Among equals a throughput leads, since
// times that span decades hide the differences between variants.
function measuresOf(someRows) {
  const known = (measure) => someRows.filter((row) => measure.value(row) > 0).length;
  return [OPERATION_RATE, BYTE_RATE, ...levelMeasuresOf(someRows)]
    .filter(known)
    .sort((a, b) => known(b) - known(a));
}

// Gives each of the rivals its share of the best one's speed. A row without a rival has none.
function sharesOfBest(rivals, measure) {
  const speed = (row) => (measure.isRate ? measure.value(row) : 1 / measure.value(row));
  const measured = rivals.filter((row) => measure.value(row) > 0);
  const [, best] = rangeOf(measured.map(speed));
  return new Map(measured.length < 2 ? [] : measured.map((row) => [row, speed(row) / best]));
}
