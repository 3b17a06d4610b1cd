// The history chart with its legend, its choice of range and the facts of the chosen run.

const HISTORY_RANGES = [30, 90];
const LEGEND_CARDS = 12;

function historyLegend(row, points, cards) {
  const { noise } = row.series;
  const band = svg("rect", { class: "band", width: 24, height: 12 });
  const cardName = (card) => (isGiven(card) ? shortCard(card) : "a run");
  return html(
    "div",
    { class: "legend" },
    [...cards]
      .slice(0, LEGEND_CARDS)
      .map(([card, number]) => legendEntry(cardName(card), legendMark(number))),
    cards.size > LEGEND_CARDS &&
      html("span", {}, `and ${counted(cards.size - LEGEND_CARDS, "more card")}`),
    points.some((point) => point.run.set_aside) && legendEntry("set aside", legendMark(0, HOLLOW)),
    points.some((point) => point.level === "failed") && html("span", {}, "✖ failed"),
    points.some((point) => point.level === "missing") &&
      legendEntry("not in the run", missingMark(12, 6, 3.5)),
    noise !== null &&
      legendEntry(
        `noise ${formatNoise(noise)}${cards.size > 1 ? ", and the cards' spread" : ""}`,
        band,
        legendLine("level"),
      ),
    isMeasured(row.baseline) && legendEntry("baseline", legendLine("baseline-level")),
    row.steps.length > 0 && legendEntry("step", legendUpright("step")),
    row.series.footprint_changes.length > 0 && legendEntry("new footprint", footprintMark(12, 11)),
    setupChanges(points).length > 0 &&
      legendEntry("new driver, method or dependency", legendUpright("setup")),
  );
}

function pointFacts(row, { level, run, footprint, upgrade }) {
  return [
    html("strong", {}, levelText(row, level)),
    " at ",
    runText(run),
    footprint && ` · footprint: ${shortened(footprint, 400)}`,
    upgrade && ` · dependencies: ${shortened(upgrade, 400)}`,
  ];
}

function rangeButtons(runCount, last) {
  const ranges = HISTORY_RANGES.filter((range) => range < runCount).map((range) => [
    range,
    `Last ${range}`,
  ]);
  return routeButtons("last", [...ranges, [0, `All ${runCount}`]], last);
}

// Each is numbered among all the cards of its GPU model, so it has one mark in every case.
function numberedCards(gpu, points) {
  const all = new Set(report.runs.filter((run) => run.gpu === gpu).map((run) => run.card));
  const used = new Set(points.map(({ run }) => run.card));
  const numbered = [...all].sort().map((card, number) => [card, number]);
  return new Map(numbered.filter(([card]) => used.has(card)));
}

// The result has `step(by)`, which chooses an earlier or later run, and `reveal()`, which
// scrolls to it.
function historyPanel(row, route) {
  const points = timelineOf(row);
  const last = Math.max(Math.floor(Number(route.last)) || 0, 0);
  const shown = points.slice(-last);
  const cards = numberedCards(row.gpu, points);
  const readout = chartReadout({ "aria-live": "polite" });
  const ofRun = (id) => shown.find((point) => point.run.id === id);
  let chosen = ofRun(route.run) ?? ofRun(row.result.run?.id) ?? shown.at(-1);
  let chart;

  const show = (point) => {
    chart.moveCursor(point);
    readout.show(pointFacts(row, point));
  };
  const choose = (point) => {
    show((chosen = point));
    amendRoute({ run: point.run.id });
  };
  const box = chartBox((width) => {
    chart = new HistoryChart(row, points, shown, cards, width);
    show(chosen);
    const under = (event) => chart.pointAt(event.clientX - box.getBoundingClientRect().left);
    return chart.draw({
      pointermove: (event) => show(under(event)),
      pointerleave: () => show(chosen),
      click: (event) => choose(under(event)),
    });
  });

  const bar = html(
    "div",
    { class: "bar" },
    html("h2", {}, "History"),
    readout,
    rangeButtons(points.length, last),
  );
  const element = panel(null, bar, box, historyLegend(row, points, cards));
  element.reveal = () => element.scrollIntoView({ block: "nearest" });
  element.step = (by) => {
    choose(shown[chosen.index - shown[0].index + by] ?? chosen);
    element.reveal();
  };
  return element;
}

function caseStepsPanel(row) {
  if (row.steps.length === 0) return null;
  const cells = row.steps.map((step) => [
    html("span", { class: "tight" }, formatDay(step.run.date)),
    stepText(row, step),
    [beginningText(step.began), setupRemark(step) && faint(", ", setupRemark(step))],
  ]);
  return panel("Steps", factsTable(["Date", "Step", "Began in"], cells.reverse()));
}
