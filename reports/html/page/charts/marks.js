// The marks that tell cards or variants apart, and legends of them.

// Closed paths around the origin.
const MARK_SHAPES = [
  "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
  "M-.85-.85h1.7v1.7h-1.7z",
  "M0-1.25 1.25 0 0 1.25-1.25 0z",
  "M0-1.2 1.15.85h-2.3z",
  "M-.3-1.1h.6v.8h.8v.6h-.8v.8h-.6v-.8h-.8v-.6h.8z",
];
const MARK_COLOURS = 6;
const DISTINCT_MARKS = MARK_SHAPES.length * MARK_COLOURS;
const SHADES = ["solid", "hollow", "pale"];
const HOLLOW = SHADES.indexOf("hollow");

const markColour = (number) => `color: var(--mark-${number % MARK_COLOURS})`;

// Marks of one number are solid, hollow or pale by their `shade`, and after those three larger.
function numberedMark(number, x, y, least, shade = 0) {
  const size = least + 1.5 * Math.floor(shade / SHADES.length);
  return svg("path", {
    class: `mark ${SHADES[shade % SHADES.length]}`,
    d: MARK_SHAPES[number % MARK_SHAPES.length],
    style: markColour(number),
    transform: `translate(${x} ${y}) scale(${size})`,
    "stroke-width": 1.2 / size,
  });
}

const legendMark = (number, shade = 0) => numberedMark(number, 12, 6, 4, shade);
const legendLine = (kind) => stroke(kind, 0, 6, 24, 6);
const legendUpright = (kind) => stroke(kind, 12, 0, 12, 12);
const legendIcon = (...shapes) =>
  svg("svg", { width: 24, height: 12, "aria-hidden": true }, shapes);

function legendEntry(text, ...shapes) {
  return html(
    "span",
    { class: "legend-entry" },
    legendIcon(shapes),
    html("span", {}, breakable(text)),
  );
}
