// The history chart with its legend, its choice of range and the facts of the chosen run.

const HISTORY_RANGES = [30, 90];
const LEGEND_CARDS = 12;

function historyLegend(row, points, cards) {
  const { noise, changes } = row.series;
  const band = svg("rect", { class: "band", width: 18, height: 12 });
  const cardName = (card) => (isGiven(card) ? shortCard(card) : "a run");
  return html(
    "div",
    { class: "legend" },
    [...cards].slice(0, LEGEND_CARDS).map(([card, number]) => legendEntry(cardName(card), numberedMark(number, 9, 6, 4))),
    cards.size > LEGEND_CARDS && html("span", {}, `and ${counted(cards.size - LEGEND_CARDS, "more card")}`),
    points.some((point) => point.run.set_aside) && legendEntry("set aside", numberedMark(0, 9, 6, 4, true)),
    points.some((point) => point.level === "failed") && html("span", {}, "✖ failed"),
    points.some((point) => point.level === "missing") && legendEntry("not in the run", missingMark(9, 6, 3.5)),
    noise !== null && legendEntry(`noise ${formatNoise(noise)}${cards.size > 1 ? ", and the cards' spread" : ""}`, band, stroke("level", 0, 6, 18, 6)),
    isMeasured(row.baseline) && legendEntry("baseline", stroke("baseline-level", 0, 6, 18, 6)),
    changes.length > 0 && legendEntry("change point", stroke("step", 9, 0, 9, 12)),
    row.series.footprint_changes.length > 0 && legendEntry("new footprint", footprintMark(9, 11)),
    driverChanges(points).length > 0 && legendEntry("new driver", stroke("driver", 9, 0, 9, 12)),
  );
}

function pointFacts(row, { level, run, footprint }) {
  return [
    html("strong", {}, isMeasured(level) ? formatLevel(row, level) : level),
    " at ",
    commitWithSubject(run.commit),
    faint(" · ", runFacts(run)),
    run.set_aside && html("span", { class: "warning" }, ` · set aside: ${run.set_aside}`),
    footprint && ` · footprint: ${shortened(footprint, 400)}`,
  ];
}

function rangeButtons(runCount, last) {
  const ranges = HISTORY_RANGES.filter((range) => range < runCount).map((range) => [range, `Last ${range}`]);
  return routeButtons("last", [...ranges, [0, `All ${runCount}`]], last);
}

// The result has `step(by)`, which chooses an earlier or later run, and `reveal()`, which scrolls to it.
function historyPanel(row, route) {
  const points = timelineOf(row);
  const last = Math.max(Math.floor(Number(route.last)) || 0, 0);
  const shown = points.slice(-last);
  const cardNames = [...new Set(points.map((point) => point.run.card))].sort();
  const cards = new Map(cardNames.map((card, number) => [card, number]));
  const readout = html("p", { class: "readout", "aria-live": "polite" });
  const ofRun = (id) => shown.find((point) => point.run.id === id);
  let chosen = ofRun(route.run) ?? ofRun(candidateRunOf(row)) ?? shown.at(-1);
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
  element.reveal = () => element.scrollIntoView({ block: "nearest" });
  element.step = (by) => {
    choose(shown[chosen.index - shown[0].index + by] ?? chosen);
    element.reveal();
  };
  return element;
}

function changePointsPanel(row) {
  if (row.steps.length === 0) return null;
  const cells = row.steps.map((step) => [
    html("span", { class: "tight" }, formatDay(step.run.date)),
    stepText(step),
    [commitWithSubject(step.run.commit), step.newDriver && faint(`, with a change to driver ${step.run.driver}`)],
  ]);
  return panel("Change points", simpleTable(["Date", "Step", "First commit at the new level"], cells.reverse()));
}
