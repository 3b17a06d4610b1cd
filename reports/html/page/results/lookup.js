// Finds what an address or a search names.

const NATURAL_ORDER = new Intl.Collator("en", { numeric: true });

const spacedWords = (text) =>
  ` ${text
    .toLowerCase()
    .split(/[^a-z0-9\u0080-\uffff]+/)
    .filter(Boolean)
    .join(" ")} `;

// As with `--gpu`, whole words of a model's name will do. A full name means that model alone.
function platformsNamed(wanted) {
  if (!wanted) return platforms;
  if (platforms.includes(wanted)) return [wanted];
  return platforms.filter((gpu) => spacedWords(gpu).includes(spacedWords(wanted)));
}

const platformsOf = (someRows) =>
  platforms.filter((gpu) => someRows.some((row) => row.gpu === gpu));

function onPlatforms(someRows, wanted) {
  const gpus = platformsNamed(wanted);
  return someRows.filter((row) => gpus.includes(row.gpu));
}

// Worst first.
const rowsNamed = (name, gpu, metric = "time") =>
  onPlatforms(
    allRows.filter((row) => row.name === name && row.metric === metric),
    gpu,
  );

const metricsOf = ({ name, gpu }) => allRows.filter((row) => row.name === name && row.gpu === gpu);

const wordsOf = (query) => query.toLowerCase().split(/\s+/);

// Each word is part of the case's name, or names its GPU model.
function searched(someRows, query = "") {
  const words = wordsOf(query).map((word) => [word, platformsNamed(word)]);
  return someRows.filter((row) =>
    words.every(([word, gpus]) => row.searched.includes(word) || gpus.includes(row.gpu)),
  );
}

// The filters may hide the case of that name. Of several, one that they let through comes first.
function bestMatch(listed, { q = "", platform }) {
  const name = q.trim();
  const choices = [...listed, ...onPlatforms(allRows, platform), ...allRows];
  return (
    choices.find((row) => row.title === name) ??
    choices.find((row) => row.searched === name.toLowerCase()) ??
    listed.find((row) => wordsOf(name).includes(row.searched)) ??
    listed[0]
  );
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
