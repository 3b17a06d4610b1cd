// Reads families, variants and numeric arguments from names such as `gemm/ours/1024`,
// `gemm<half>/n:64`, `copy/T=F32 Elements=2^20` and `sgemm_1024`.

const NUMBER = String.raw`2\^\d+|\d+(?:\.\d+)?(?:(?:x\d+)+|[kKMGT]i?B?|B)?`;

function argumentPattern(before, after) {
  return new RegExp(`(?<=[${before}])(?:([^${before}:=]+)[:=])?(${NUMBER})(?=$|[${after}])`, "g");
}

const SEPARATE_ARGUMENT = argumentPattern("/ ", "/ ");
const EMBEDDED_ARGUMENT = argumentPattern(String.raw`/ _,<\[(\-`, String.raw`/ _,>\])\-`);

// In `gemm/tile_64/1024` the 64 names a variant, so embedded numbers count only without others.
// An argument without a name is known by its place among those.
function argumentsOf({ name }) {
  const separate = [...name.matchAll(SEPARATE_ARGUMENT)];
  const matches = separate.length > 0 ? separate : [...name.matchAll(EMBEDDED_ARGUMENT)];
  let unnamed = 0;
  return matches.map((match) => {
    const [whole, key = `${++unnamed}`, text] = match;
    return { key, text, start: match.index, end: match.index + whole.length };
  });
}

// The name up to its first bracket, slash or argument. A Python case's starts with its command's.
function familyName(row) {
  const [first] = argumentsOf(row);
  const start = row.series?.python ? /^[^/]*(?:\/[^/<[(]*)?/ : /^[^/<[(]*/;
  return start.exec(first ? row.name.slice(0, first.start - 1) : row.name)[0];
}

const familyRoute = (name, gpu = null) => ({ ...NO_VIEW, family: name, gpu });

// A shape such as 64x64 counts as its product.
function argumentValue(text) {
  if (text.startsWith("2^")) return 2 ** text.slice(2);
  const [, shape, prefix, binary] = /^([\d.x]+)([kKMGT]?)(i?)/.exec(text);
  const unit = (binary ? 1024 : 1000) ** ["", "K", "M", "G", "T"].indexOf(prefix.toUpperCase());
  return shape.split("x").reduce((product, factor) => product * factor, unit);
}

// Where a row lies on the axis of some of its arguments. Its variant is the rest of its name.
function placeOn(keys, row) {
  const chosen = argumentsOf(row).filter(({ key }) => keys.includes(key));
  const x = chosen.reduce((product, { text }) => product * argumentValue(text), 1);
  if (chosen.length === 0 || !Number.isFinite(x)) return null;
  const variant = chosen.reduceRight(
    (name, { text, end }) => `${name.slice(0, end - text.length)}*${name.slice(end)}`,
    row.name,
  );
  return { row, x, variant, tick: chosen.map(({ text }) => text).join("×") };
}

// A line for each variant on each platform, with its points in order.
function variantLines(axis, someRows) {
  const points = someRows.map((row) => placeOn(axis.keys, row)).filter(Boolean);
  return [
    ...groupBy(points, ({ variant, row }) => seriesKey({ name: variant, gpu: row.gpu })).values(),
  ]
    .map((own) => ({
      name: own[0].variant,
      gpu: own[0].row.gpu,
      points: own.sort((a, b) => a.x - b.x),
    }))
    .sort((a, b) => NATURAL_ORDER.compare(a.name, b.name) || NATURAL_ORDER.compare(a.gpu, b.gpu));
}

// Each argument that varies can be the axis, and so can their product. The first is the one that
// joins the most points, or the product if they only grow together, as a square GEMM's do.
function argumentAxes(someRows) {
  const byKey = [...groupBy(someRows.flatMap(argumentsOf), ({ key }) => key)];
  const varying = byKey.filter(([, uses]) => uses.some(({ text }) => text !== uses[0].text));
  const keys = (varying.length > 0 ? varying : byKey.slice(0, 1)).map(([key]) => key);
  const titleOf = (key) =>
    !/^\d+$/.test(key) ? key : byKey.length > 1 ? `argument ${key}` : "argument";
  const axes = keys.map((key) => ({ id: key, title: titleOf(key), keys: [key] }));
  if (axes.length < 2) return axes;
  for (const axis of axes)
    axis.joins = variantLines(axis, someRows).reduce(
      (sum, line) => sum + line.points.length - 1,
      0,
    );
  axes.sort((a, b) => b.joins - a.joins);
  const product = { id: "product", title: "product of the arguments", keys };
  return axes[0].joins > 0 ? [...axes, product] : [product, ...axes];
}

// A case that was removed long ago is no variant of today's.
const isCurrent = (row) => isCompared(row) || timelineOf(row).at(-1)?.level !== "missing";

// By name. A family has at least two cases with an argument.
const families = new Map(
  [
    ...groupBy(
      allRows.filter(
        (row) => row.metric === "time" && argumentsOf(row).length > 0 && isCurrent(row),
      ),
      familyName,
    ),
  ]
    .filter(([name, members]) => name && members.some((row) => row.name !== members[0].name))
    .sort(([a], [b]) => NATURAL_ORDER.compare(a, b)),
);
