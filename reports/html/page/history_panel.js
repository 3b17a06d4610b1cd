// The history chart with its legend, its choice of range and the facts of the chosen run.

const HISTORY_RANGES = [30, 90];
const LEGEND_CARDS = 12;

function legendEntry(text, ...shapes) {
  return html("span", {}, svg("svg", { width: 18, height: 12, "aria-hidden": true }, shapes), text);
}

function historyLegend(row, points, cards) {
  const { noise, changes } = row.series;
  const band = svg("rect", { class: "band", width: 18, height: 12 });
  const cardName = (card) => (isGiven(card) ? shortCard(card) : "a run");
  return html(
    "div",
    { class: "legend" },
    [...cards].slice(0, LEGEND_CARDS).map(([card, number]) => legendEntry(cardName(card), cardMark(number, 9, 6, 4))),
    cards.size > LEGEND_CARDS && html("span", {}, `and ${counted(cards.size - LEGEND_CARDS, "more card")}`),
    points.some((point) => point.run.set_aside) && legendEntry("set aside", cardMark(0, 9, 6, 4, true)),
    points.some((point) => point.level === "failed") && html("span", {}, "✖ failed"),
    noise !== null && legendEntry(`noise ±${formatPercentage(noise)}${cards.size > 1 ? ", and the cards' spread" : ""}`, band, stroke("level", 0, 6, 18, 6)),
    isMeasured(row.baseline) && legendEntry("baseline", stroke("baseline-level", 0, 6, 18, 6)),
    changes.length > 0 && legendEntry("change point", stroke("step", 9, 0, 9, 12)),
    row.series.footprint_changes.length > 0 && legendEntry("new footprint", footprintMark(9, 11)),
    driverChanges(points).length > 0 && legendEntry("new driver", stroke("driver", 9, 0, 9, 12)),
  );
}

function pointFacts(row, { index, level, run }) {
  const change = row.series.footprint_changes.find(({ point }) => point === index);
  return [
    html("strong", {}, isMeasured(level) ? formatLevel(row, level) : level),
    " at ",
    commitWithSubject(run.commit),
    faint(" · ", runFacts(run)),
    run.set_aside && html("span", { class: "warning" }, ` · set aside: ${run.set_aside}`),
    change && ` · footprint: ${shortened(change.text, 400)}`,
  ];
}

function rangeButtons(runCount, last) {
  const ranges = HISTORY_RANGES.filter((range) => range < runCount);
  const button = (range) =>
    html(
      "button",
      { type: "button", "aria-pressed": range === last, click: () => location.replace(routeWith({ last: range })) },
      range ? `Last ${range}` : `All ${runCount}`,
    );
  return ranges.length > 0 && [...ranges, 0].map(button);
}

// The result has `step(by)`, which chooses an earlier or later run.
function historyPanel(row, route) {
  const points = pointsOf(row.series);
  const last = Math.max(Math.floor(Number(route.last)) || 0, 0);
  const shown = points.slice(-last);
  const cardNames = [...new Set(points.map((point) => point.run.card))].sort();
  const cards = new Map(cardNames.map((card, number) => [card, number]));
  const readout = html("p", { class: "readout", "aria-live": "polite" });
  const ofRun = (id) => shown.find((point) => point.run.id === id);
  let chosen = ofRun(route.run) ?? ofRun(row.candidate_run) ?? shown.at(-1);
  let chart;

  const show = (point) => {
    chart.moveCursor(point);
    fill(readout, pointFacts(row, point));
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

  const bar = html("div", { class: "bar" }, html("h2", { class: "grow" }, "History"), rangeButtons(points.length, last));
  const element = panel(null, bar, box, historyLegend(row, points, cards), readout);
  element.step = (by) => choose(shown[chosen.index - shown[0].index + by] ?? chosen);
  return element;
}

function changePointsPanel(row) {
  if (!row.series?.changes.length) return null;
  const points = pointsOf(row.series);
  const cells = row.series.changes.map(({ point, change }) => {
    const { run } = points[point];
    const before = points[point - 1]?.run ?? run;
    return [
      html("span", { class: "tight" }, formatDay(run.date)),
      html("span", { class: change > 0 ? "tight bad" : "tight good" }, formatChange(change)),
      [
        commitWithSubject(run.commit),
        before.driver !== run.driver && faint(`, with a change to driver ${run.driver}`),
      ],
    ];
  });
  return panel("Change points", simpleTable(["Date", "Step", "First commit at the new level"], cells.reverse()));
}
