// Reads families, variants and numeric arguments from names such as `gemm/ours/1024`,
// `gemm<half>/n:64` and `copy/T=F32 Elements=2^20`.

const ARGUMENT = /(?<=^|[/ ])(?:([^/ :=]+)[:=])?(2\^\d+|\d+(?:\.\d+)?(?:x\d+)*)(?=$|[/ ])/g;

const familyName = (row) => /^[^/<]*/.exec(row.name)[0];
const familyRoute = (name, gpu = null) => ({ ...NO_VIEW, family: name, gpu });

// A shape such as 64x64 counts as its product.
const argumentValue = (text) =>
  text.startsWith("2^") ? 2 ** text.slice(2) : text.split("x").reduce((product, factor) => product * factor, 1);

// An argument without a name is known by its place among those.
function argumentsOf(row) {
  let unnamed = 0;
  return [...row.name.matchAll(ARGUMENT)]
    .filter((match) => match.index > 0)
    .map(({ 0: whole, 1: name, 2: text, index }) => ({ key: name ?? `${++unnamed}`, text, end: index + whole.length }));
}

// Where a row lies on the axis of some of its arguments. Its variant is the rest of its name.
function placeOn(keys, row) {
  const chosen = argumentsOf(row).filter(({ key }) => keys.includes(key));
  const x = chosen.reduce((product, { text }) => product * argumentValue(text), 1);
  if (chosen.length === 0 || !Number.isFinite(x)) return null;
  const variant = chosen.reduceRight((name, { text, end }) => `${name.slice(0, end - text.length)}*${name.slice(end)}`, row.name);
  return { row, x, variant, tick: chosen.map(({ text }) => text).join("×") };
}

// A line for each variant on each platform, with its points in order.
function variantLines(axis, someRows) {
  const points = someRows.map((row) => placeOn(axis.keys, row)).filter(Boolean);
  return [...groupBy(points, ({ variant, row }) => seriesKey({ name: variant, gpu: row.gpu })).values()]
    .map((own) => ({ name: own[0].variant, gpu: own[0].row.gpu, points: own.sort((a, b) => a.x - b.x) }))
    .sort((a, b) => NATURAL_ORDER.compare(a.name, b.name) || NATURAL_ORDER.compare(a.gpu, b.gpu));
}

// Each argument that varies can be the axis, and so can their product. The first is the one that
// joins the most points, or the product if they only grow together, as a square GEMM's do.
function argumentAxes(someRows) {
  const byKey = [...groupBy(someRows.flatMap(argumentsOf), ({ key }) => key)];
  const varying = byKey.filter(([, uses]) => uses.some(({ text }) => text !== uses[0].text));
  const keys = (varying.length > 0 ? varying : byKey.slice(0, 1)).map(([key]) => key);
  const titleOf = (key) => (!/^\d+$/.test(key) ? key : byKey.length > 1 ? `argument ${key}` : "argument");
  const axes = keys.map((key) => ({ id: key, title: titleOf(key), keys: [key] }));
  if (axes.length < 2) return axes;
  for (const axis of axes) axis.joins = variantLines(axis, someRows).reduce((sum, line) => sum + line.points.length - 1, 0);
  axes.sort((a, b) => b.joins - a.joins);
  const product = { id: "product", title: "product of the arguments", keys };
  return axes[0].joins > 0 ? [...axes, product] : [product, ...axes];
}

// A case that was removed long ago is no variant of today's.
const isCurrent = (row) => row.verdict !== "not compared" || timelineOf(row).at(-1)?.level !== "missing";

// By name. A family has at least two cases with an argument.
const families = new Map(
  [...groupBy(rows.filter((row) => row.metric === "time" && argumentsOf(row).length > 0 && isCurrent(row)), familyName)]
    .filter(([name, members]) => name && members.some((row) => row.name !== members[0].name))
    .sort(([a], [b]) => NATURAL_ORDER.compare(a, b)),
);
