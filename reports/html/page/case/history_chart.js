// Draws a case's runs, oldest first, with the noise band, steps and changes of set-up.

const footprintMark = (x, y) =>
  svg("path", { class: "footprint-mark", d: `M${x} ${y - 9}l5 9h-10z` });
const missingMark = (x, y, size) =>
  svg(
    "g",
    { class: "missing-mark bad" },
    svg("circle", { cx: x, cy: y, r: size }),
    stroke(null, x - size, y + 1.5 * size, x + size, y - 1.5 * size),
  );

class HistoryChart {
  // `shown` is the end of `points`; `cards` numbers the cards.
  constructor(row, points, shown, cards, width) {
    Object.assign(this, { row, points, shown, cards, width });
    this.box = {
      left: row.unit ? 72 + 7 * Math.min(row.unit.length, 12) : 72,
      right: width - 8,
      top: 22,
      bottom: 270,
    };
    this.first = shown[0].index;
    const stretches = row.series.isCounter ? [] : stretchesOf(points, row.series.noise ?? 0);
    this.stretches = stretches.filter((each) => each.last >= this.first);
    this.range = verticalRange(shown, this.stretches, [row.baseline, shown.at(-1).level]);
    this.x = linearScale(this.first - 0.5, points.length - 0.5, this.box.left, this.box.right);
    this.scaleY = linearScale(this.range.low, this.range.high, this.box.bottom, this.box.top);
    this.cursor = svg("circle", { class: "cursor", r: 8 });
  }

  y(level) {
    if (!isMeasured(level)) return this.box.bottom - 8;
    return Math.min(Math.max(this.scaleY(level), this.box.top), this.box.bottom);
  }

  pointAt(offsetX) {
    const share = (offsetX - this.box.left) / (this.box.right - this.box.left);
    const place = Math.floor(share * this.shown.length);
    return this.shown[Math.min(Math.max(place, 0), this.shown.length - 1)];
  }

  moveCursor(point) {
    this.cursor.setAttribute("cx", this.x(point.index));
    this.cursor.setAttribute("cy", this.y(point.level));
  }

  axes() {
    const { left, right, bottom } = this.box;
    const ticks = roundTicks(
      this.range.low,
      this.range.high,
      5,
      levelMeasure(this.row.unit).format,
    );
    const levels = ticks.map((tick) => levelLine(tick.label, this.y(tick.value), left, right));
    const oneDay = formatDay(this.shown[0].run.date) === formatDay(this.shown.at(-1).run.date);
    const every = Math.ceil(this.shown.length / Math.max((right - left) / 140, 1));
    const dates = this.shown
      .filter((point) => (this.points.length - 1 - point.index) % every === 0)
      .map(({ index, run }) => {
        const x = this.x(index);
        const text = oneDay ? formatMinute(run.date).slice(11) : formatDay(run.date);
        const place = Math.min(x, right - 30);
        return [
          stroke("grid", x, bottom, x, bottom + 5),
          svgText(text, place, bottom + 19, "middle"),
        ];
      });
    return [levels, stroke("grid", left, bottom, right, bottom), dates];
  }

  bands() {
    return this.stretches.map(({ first, last, level, low, high }) => {
      const from = this.x(Math.max(first, this.first) - 0.5);
      const to = this.x(last + 0.5);
      const y = this.y(high);
      return [
        svg("rect", { class: "band", x: from, y, width: to - from, height: this.y(low) - y }),
        stroke("level", from, this.y(level), to, this.y(level)),
      ];
    });
  }

  // A vertical line before each event's point, with its text where there is room.
  events(events, kind, labelY, labelKind) {
    const fits = labelSpacer();
    return events
      .filter(({ index }) => index > this.first)
      .map(({ index, text, tone }) => {
        const x = this.x(index - 0.5);
        const start = Math.max(Math.min(x + 5, this.box.right - textWidth(text)), 0);
        return svg(
          "g",
          { class: tone },
          stroke(kind, x, this.box.top - 2, x, this.box.bottom),
          fits(start, text) && svgText(text, start, labelY, "start", labelKind),
        );
      });
  }

  footprintMarks() {
    return this.shown
      .filter((point) => point.footprint)
      .map(({ index }) => footprintMark(this.x(index), this.box.bottom));
  }

  marks() {
    const size = Math.min(Math.max((0.35 * this.width) / this.shown.length, 1.8), 4);
    return this.shown.map(({ index, level, run }) => {
      const [x, y] = [this.x(index), this.y(level)];
      const symbol = (text, tone) =>
        svg("g", { class: tone }, svgText(text, x, y + 4, "middle", "step-label"));
      if (level === "missing") return missingMark(x, y, size);
      if (!isMeasured(level)) return symbol(VERDICTS[level].symbol, VERDICTS[level].tone);
      if (level > this.range.high) return symbol("↑", "faint");
      if (level < this.range.low) return symbol("↓", "faint");
      return numberedMark(this.cards.get(run.card), x, y, size, run.set_aside ? HOLLOW : 0);
    });
  }

  draw(handlers) {
    const { left, right, top, bottom } = this.box;
    const steps = this.points
      .filter((point) => point.change)
      .map(({ index, change }) => ({
        index,
        text: formatChangeOf(this.row, change),
        tone: stepTone(change),
      }));
    const baselineY = this.y(this.row.baseline);
    const summary = `${counted(this.shown.length, "run")}, ${counted(steps.length, "step")}`;
    return svg(
      "svg",
      { width: this.width, height: bottom + 26, role: "img", "aria-label": summary, ...handlers },
      this.bands(),
      this.axes(),
      isMeasured(this.row.baseline) && stroke("baseline-level", left, baselineY, right, baselineY),
      this.events(setupChanges(this.points), "setup", bottom - 6, "halo"),
      this.events(steps, "step", top - 7, "step-label"),
      this.footprintMarks(),
      this.marks(),
      this.cursor,
    );
  }
}

// A fleet may run two drivers side by side for a while, so only a driver's first run counts.
function setupChanges(points) {
  const drivers = new Set([points[0].run.driver]);
  let timing = points[0].timing;
  return points.flatMap((point) => {
    const { driver } = point.run;
    const news = [];
    if (!drivers.has(driver)) news.push(`driver ${shortened(driver, 30)}`);
    if (point.timing && point.timing !== timing)
      news.push(`method ${shortened(timingText(point.timing), 40)}`);
    if (point.upgrade) news.push(shortened(point.upgrade, 40));
    drivers.add(driver);
    timing = point.timing ?? timing;
    return news.length > 0 ? { index: point.index, text: news.join(", ") } : [];
  });
}
