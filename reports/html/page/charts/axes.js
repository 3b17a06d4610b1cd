// Scales and ticks.

function linearScale(low, high, from, to) {
  if (low === high) return () => (from + to) / 2;
  return (value) => from + ((value - low) / (high - low)) * (to - from);
}

// About `count` round values within the range, labelled with enough digits to tell them apart.
function roundTicks(low, high, count, format) {
  if (!(high > low)) return [];
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.8);
  const needed = Math.floor(Math.log10(high)) - Math.floor(Math.log10(step)) + 1;
  const digits = Math.min(Math.max(needed, 3), 8);
  const first = Math.ceil(Math.max(low, 0) / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => {
    const value = (first + index) * step;
    return { value, label: value === 0 ? "0" : format(value, digits) };
  });
}

// Powers of ten, with 2 and 5 between them where there is room.
function logTicks(low, high, count, format) {
  const decades = Math.log10(high / low);
  if (decades < 1) return roundTicks(low, high, count, format);
  const factors = 3 * decades <= count + 2 ? [1, 2, 5] : [1];
  const ticks = [];
  for (
    let power = Math.floor(Math.log10(low));
    power <= Math.log10(high);
    power += Math.ceil(decades / (count + 2))
  ) {
    ticks.push(...factors.map((factor) => factor * 10 ** power));
  }
  return ticks
    .filter((value) => value >= low && value <= high)
    .map((value) => ({ value, label: format(value, 3) }));
}

const rangeOf = (values) =>
  values.reduce(
    ([low, high], value) => [Math.min(low, value), Math.max(high, value)],
    [Infinity, -Infinity],
  );

function spansFactor(values, factor) {
  const [low, high] = rangeOf(values);
  return low > 0 && high >= factor * low;
}

// An axis of a plot covers the values. It has `scale(from, to)` and `ticks(count)`.
function linearAxis(title, values, format) {
  const [low, high] = rangeOf(values);
  return {
    title,
    low,
    high,
    scale: (from, to) => linearScale(low, high, from, to),
    ticks: (count) => roundTicks(low, high, count, format),
  };
}

const axisFromZero = (title, values, format) =>
  linearAxis(title, [0, 1.05 * rangeOf(values)[1]], format);

function logAxis(title, values, format) {
  const [least, most] = rangeOf(values);
  const [low, high] = [least / 1.15, most * 1.15];
  const scale = (from, to) => {
    const linear = linearScale(Math.log(low), Math.log(high), from, to);
    return (value) => linear(Math.log(value));
  };
  return { title, low, high, scale, ticks: (count) => logTicks(low, high, count, format) };
}

// The values in order and equally far apart, for a range that is wide but starts at zero.
function evenAxis(title, values) {
  const ordered = [...new Set(values)].sort((a, b) => a - b);
  const places = new Map(ordered.map((value, place) => [value, place]));
  const scale = (from, to) => {
    const linear = linearScale(0, ordered.length - 1, from, to);
    return (value) => linear(places.get(value));
  };
  return { title, low: ordered[0], high: ordered.at(-1), scale };
}

// Its ticks are those of runs, which are in milliseconds.
function dateAxis(dates) {
  const axis = linearAxis("date", dates);
  const format = axis.high - axis.low < 2 * 86400e3 ? formatMinute : formatDay;
  const ticks = [...new Set(dates)]
    .sort((a, b) => a - b)
    .map((value) => ({ value, label: format(new Date(value).toISOString()) }));
  return { ...axis, ticks: () => ticks };
}

const stroke = (kind, x1, y1, x2, y2) => svg("line", { class: kind, x1, y1, x2, y2 });
const svgText = (text, x, y, anchor = "start", kind = null) =>
  svg("text", { x, y, "text-anchor": anchor, class: kind }, text);
const levelLine = (text, y, left, right) => [
  stroke("grid", left, y, right, y),
  svgText(text, left - 8, y + 4, "end"),
];

const textWidth = (text) => 7.5 * text.length;

// Says whether a label still has room, given those before it on its line.
function labelSpacer() {
  let free = -Infinity;
  return (x, text) => x >= free && Boolean((free = x + textWidth(text) + 8));
}
