// Scales and ticks.

function linearScale(low, high, from, to) {
  if (low === high) return () => (from + to) / 2;
  return (value) => from + ((value - low) / (high - low)) * (to - from);
}

// About `count` round levels within the range, labelled with enough digits to tell them apart.
function levelTicks(row, low, high, count) {
  if (!(high > low)) return [];
  const rough = (high - low) / count;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.8);
  const needed = Math.floor(Math.log10(high)) - Math.floor(Math.log10(step)) + 1;
  const digits = Math.min(Math.max(needed, 3), 8);
  const first = Math.ceil(Math.max(low, 0) / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => {
    const value = (first + index) * step;
    return { value, label: value === 0 ? "0" : formatLevel(row, value, digits) };
  });
}

const stroke = (kind, x1, y1, x2, y2) => svg("line", { class: kind, x1, y1, x2, y2 });
const label = (text, x, y, anchor = "start", kind = null) =>
  svg("text", { x, y, "text-anchor": anchor, class: kind }, text);
