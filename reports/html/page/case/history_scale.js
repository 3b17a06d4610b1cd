// What a history chart covers: its stretches of one level, and its vertical range.

const quantile = (sorted, share) => sorted[Math.round(share * (sorted.length - 1))];

const timingText = ({ method, cache }) => (isGiven(cache) ? `${method}, ${cache} cache` : method);

function trustedLevels(points) {
  const measured = points.filter((point) => isMeasured(point.level));
  const trusted = measured.filter((point) => isTrusted(point.run));
  return (trusted.length > 0 ? trusted : measured)
    .map((point) => point.level)
    .sort((a, b) => a - b);
}

// The usual levels of the fastest and the slowest card, as multiples of their stretches' levels.
// It takes three runs to tell a slow card from a slow night.
function cardSpread(stretches, points) {
  const ratios = stretches.flatMap(({ first, last, level }) =>
    points
      .slice(first, last + 1)
      .filter((point) => isMeasured(point.level) && isTrusted(point.run))
      .map((point) => ({ ...point, level: point.level / level })),
  );
  const usual = [...new Set(ratios.map((point) => point.run.card))]
    .map((card) => trustedLevels(ratios.filter((point) => point.run.card === card)))
    .filter((levels) => levels.length >= 3)
    .map((levels) => quantile(levels, 0.5));
  return { fastest: Math.min(1, ...usual), slowest: Math.max(1, ...usual) };
}

// Runs in a row with no step and no change of driver or timing, with the median level and the band
// that quiet runs fall in. Drivers that take turns keep their levels until the next step.
function stretchesOf(points, noise) {
  let stepCount = 0;
  const keyed = points
    .filter((point) => isMeasured(point.level))
    .map((point) => {
      if (point.change) ++stepCount;
      return {
        ...point,
        key: JSON.stringify([stepCount, point.run.driver, timingText(point.timing)]),
      };
    });
  const groups = [...groupBy(keyed, ({ key }) => key)];
  const levels = new Map(groups.map(([key, alike]) => [key, quantile(trustedLevels(alike), 0.5)]));
  const starts = keyed.filter(({ key }, place) => key !== keyed[place - 1]?.key);
  const stretches = starts.map(({ index, key }, place) => ({
    first: place === 0 ? 0 : index,
    last: (starts[place + 1]?.index ?? points.length) - 1,
    level: levels.get(key),
  }));
  const { fastest, slowest } = cardSpread(stretches, points);
  return stretches.map((each) => ({
    ...each,
    low: each.level * (fastest - noise),
    high: each.level * (slowest + noise),
  }));
}

// Far outliers stay outside, where they would flatten everything else.
function verticalRange(points, stretches, mustShow) {
  const levels = trustedLevels(points);
  const core = [
    quantile(levels, 0.05),
    quantile(levels, 0.95),
    ...stretches.flatMap((stretch) => [stretch.low, stretch.high]),
    ...mustShow,
  ].filter(isMeasured);
  if (core.length === 0) return { low: 0, high: 0 };
  let low = Math.min(...core);
  let high = Math.max(...core);
  const reach = Math.max(high - low, 0.02 * high);
  const [floor, ceiling] = [low - reach, high + reach];
  for (const { level } of points) {
    if (level >= floor && level <= ceiling)
      [low, high] = [Math.min(low, level), Math.max(high, level)];
  }
  const padding = Math.max(0.1 * (high - low), 0.005 * high);
  return { low: Math.max(low - padding, 0), high: high + padding };
}
