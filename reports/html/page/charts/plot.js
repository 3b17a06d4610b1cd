// Lines of points on two axes, with a legend and the facts of the point nearest the pointer.
// A line has a `title`, `points` and the number of its `mark`. Lines that share a mark differ in
// its `shade` or the number of their `dashes`. A point has `x`, `y` and `facts()`.

const PLOT_HEIGHT = 300;
const MARKED_POINTS = 40;

class Plot {
  // A guide is a limit such as a roof: a `title` and its two `ends`.
  constructor({ lines, xAxis, yAxis, guides = [] }, width) {
    Object.assign(this, { lines, xAxis, yAxis, guides, width });
    this.yTicks = yAxis.ticks(6);
    const left = 14 + Math.max(0, ...this.yTicks.map((tick) => textWidth(tick.label)));
    this.box = { left: Math.min(left, width / 3), right: width - 10, top: 24, bottom: PLOT_HEIGHT };
    this.x = xAxis.scale(this.box.left + 12, this.box.right - 12);
    this.y = yAxis.scale(this.box.bottom, this.box.top);
    this.cursor = svg("circle", { class: "cursor", r: 8, visibility: "hidden" });
  }

  nearest(x, y) {
    const distance = (point) => Math.hypot(this.x(point.x) - x, this.y(point.y) - y);
    return pointsIn(this.lines).reduce((best, point) =>
      distance(point) < distance(best) ? point : best,
    );
  }

  moveCursor(point) {
    configure(this.cursor, { cx: this.x(point.x), cy: this.y(point.y), visibility: "visible" }, []);
  }

  axes() {
    const { left, right, top, bottom } = this.box;
    const fits = labelSpacer();
    const columns = this.xAxis.ticks((right - left) / 110).map((tick) => {
      const [x, size] = [this.x(tick.value), textWidth(tick.label)];
      const start = Math.max(Math.min(x - size / 2, this.width - size), 0);
      return (
        fits(start, tick.label) && [
          stroke("grid", x, top, x, bottom),
          svgText(tick.label, start + size / 2, bottom + 17, "middle", "x-tick"),
        ]
      );
    });
    return [
      this.yTicks.map((tick) => levelLine(tick.label, this.y(tick.value), left, right)),
      columns,
      stroke("grid", left, bottom, right, bottom),
      svgText(this.yAxis.title, 0, 12),
      svgText(this.xAxis.title, (left + right) / 2, bottom + 35, "middle"),
    ];
  }

  guide({ ends: [from, to] }, number) {
    const line = stroke("roof", this.x(from.x), this.y(from.y), this.x(to.x), this.y(to.y));
    return configure(line, { style: dashStyle(number) }, []);
  }

  // On a long line only the last point is marked.
  line({ points, isScattered, mark, shade, dashes = 0 }) {
    const places = points.map((point) => [this.x(point.x), this.y(point.y)]);
    const marked = isScattered || places.length <= MARKED_POINTS ? places : places.slice(-1);
    return svg(
      "g",
      { class: "series", style: markColour(mark) },
      !isScattered && svg("polyline", { points: places.join(" "), style: dashStyle(dashes) }),
      marked.map(([x, y]) => numberedMark(mark, x, y, 4, shade)),
    );
  }

  draw(handlers) {
    const { xAxis, yAxis, lines } = this;
    const summary = `${yAxis.title} against ${xAxis.title}, ${counted(lines.length, "line")}`;
    return svg(
      "svg",
      {
        width: this.width,
        height: PLOT_HEIGHT + 40,
        role: "img",
        "aria-label": summary,
        ...handlers,
      },
      this.axes(),
      this.guides.map((guide, number) => this.guide(guide, number)),
      this.lines.map((line) => this.line(line)),
      this.cursor,
    );
  }
}

// With the widths, there is a style for each of as many cases as can be picked.
const DASHES =
  "none,7 4,2 3,9 3 2 3,16 4,9 3 2 3 2 3,2 8,8 3 8 3 2 3,2 3 2 10,7 10".split(",");
const LINE_WIDTHS = [1.8, 3.2, 0.9];

function dashStyle(number) {
  const width = LINE_WIDTHS[Math.floor(number / DASHES.length) % LINE_WIDTHS.length];
  return `stroke-dasharray: ${DASHES[number % DASHES.length]}; stroke-width: ${width}`;
}

// Its sample is long enough to tell the patterns apart.
function dashedEntry(title, kind, style, mark = null) {
  const line = configure(stroke(kind, mark ? 12 : 0, 6, 60, 6), { style }, []);
  const entry = legendEntry(title, line, mark);
  entry.firstChild.setAttribute("width", 60);
  return entry;
}

function lineLegend({ title, mark, shade, dashes }) {
  const icon = legendMark(mark, shade);
  return dashes === undefined
    ? legendEntry(title, icon)
    : dashedEntry(title, "sample", `${markColour(mark)}; ${dashStyle(dashes)}`, icon);
}

// The facts of a chart's point. It stands above the chart, which a case's view shows from the top,
// and it never shrinks, lest the chart move to and fro under the pointer.
function chartReadout(attributes, hint) {
  const readout = html("p", { class: "readout", ...attributes }, hint && faint(hint));
  readout.show = (facts) => {
    readout.style.minHeight = `${readout.offsetHeight}px`;
    fill(readout, facts);
  };
  return readout;
}

function plotWithLegend(content) {
  const { lines, guides = [] } = content;
  const readout = chartReadout({}, "Point at the chart to read it; a click keeps the point.");
  let kept = pointsIn(lines).length === 1 && pointsIn(lines)[0];
  const box = chartBox((width) => {
    const plot = new Plot(content, width);
    const show = (point) => {
      plot.moveCursor(point);
      readout.show(point.facts());
    };
    if (kept) show(kept);
    const under = ({ clientX, clientY }) => {
      const { left, top } = box.getBoundingClientRect();
      return plot.nearest(clientX - left, clientY - top);
    };
    return plot.draw({
      pointermove: (event) => show(under(event)),
      pointerleave: () => kept && show(kept),
      click: (event) => show((kept = under(event))),
    });
  });
  const legend = html(
    "div",
    { class: "legend" },
    lines.filter((line) => line.points.length > 0).map(lineLegend),
    guides.map((guide, number) => dashedEntry(guide.title, "roof", dashStyle(number))),
  );
  return [readout, box, legend];
}

const pointsIn = (lines) => lines.flatMap((line) => line.points);
