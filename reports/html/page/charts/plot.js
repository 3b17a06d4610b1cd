// Lines of points on two axes, with a legend and the facts of the point nearest the pointer.
// A line has a `title`, `points` and the number of its `mark`. Lines that share a mark differ in
// the number of their `dashes`. A point has `x`, `y` and `facts()`.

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
  line({ points, isScattered, mark, dashes = 0 }) {
    const places = points.map((point) => [this.x(point.x), this.y(point.y)]);
    const marked = isScattered || places.length <= MARKED_POINTS ? places : places.slice(-1);
    return svg(
      "g",
      { class: "series", style: markColour(mark) },
      !isScattered && svg("polyline", { points: places.join(" "), style: dashStyle(dashes) }),
      marked.map(([x, y]) => numberedMark(mark, x, y, 4)),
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

const dashStyle = (number) => `stroke-dasharray: ${["none", "7 4", "2 3", "9 3 2 3"][number % 4]}`;

function lineLegend({ title, mark, dashes }) {
  const line =
    dashes !== undefined && legendLine("sample", `${markColour(mark)}; ${dashStyle(dashes)}`);
  return legendEntry(title, line, legendMark(mark));
}

function plotWithLegend(content) {
  const { lines, guides = [] } = content;
  const readout = html(
    "p",
    { class: "readout hint" },
    "Point at the chart to read it; a click keeps the point.",
  );
  let kept = pointsIn(lines).length === 1 && pointsIn(lines)[0];
  const box = chartBox((width) => {
    const plot = new Plot(content, width);
    const show = (point) => {
      plot.moveCursor(point);
      fill(readout, point.facts()).classList.remove("hint");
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
    guides.map((guide, number) => legendEntry(guide.title, legendLine("roof", dashStyle(number)))),
  );
  return [box, legend, readout];
}

const pointsIn = (lines) => lines.flatMap((line) => line.points);
