// What one call of a case does, how the baseline's differed, and its counters over the runs.

const FOOTPRINT_ROWS_SHOWN = 40;
const COUNTER_CHART_HEIGHT = 56;

const formatExtent = (extent) => extent.join("×").replace(/(×1)+$/, "");

function limitedTable(titles, cellRows) {
  if (cellRows.length === 0) return null;
  const more = cellRows.length - FOOTPRINT_ROWS_SHOWN;
  return [
    factsTable(titles, cellRows.slice(0, FOOTPRINT_ROWS_SHOWN)),
    more > 0 && html("p", { class: "faint" }, `and ${more} more`),
  ];
}

function footprintPanel({ footprint, differences, causes }) {
  if (!footprint) return null;
  const inBytes = (amount) => amount > 0 && `${amount} B`;
  const kernels = footprint.kernels.map((kernel) => [
    shortened(kernel.name),
    formatCount(kernel.launches),
    formatExtent(kernel.grid),
    formatExtent(kernel.block),
    formatCount(kernel.registers),
    inBytes(kernel.shared_memory_bytes),
    inBytes(kernel.local_memory_bytes),
  ]);
  const copies = footprint.copies.map(({ name, count, bytes }) => [
    name,
    formatCount(count),
    formatBytes(bytes),
  ]);
  return panel(
    "Footprint of one call",
    causes?.length === 0 && html("p", { class: "faint" }, "It is the same as the baseline's."),
    limitedTable(["Differs", "In", "Baseline", "Candidate"], differences),
    limitedTable(["Kernel", "Launches", "Grid", "Block", "Registers", "Shared", "Local"], kernels),
    limitedTable(["Copy", "Count", "Size"], copies),
    footprint.peak_device_bytes !== null &&
      definitions([
        ["Synchronisations", formatCount(footprint.syncs)],
        ["Allocations", formatCount(footprint.allocations)],
        ["Peak device memory", formatBytes(footprint.peak_device_bytes)],
      ]),
  );
}

const counterText = ({ name, is_time }, value) =>
  is_time && value !== 0 ? formatTime(value) : formatCounter(name, value);

// Each value holds until the next step. The axis starts at zero.
function counterChart(counter, runCount, width) {
  const { name, steps } = counter;
  const values = steps.map(([, value]) => value).filter(isMeasured);
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const x = linearScale(0, runCount, 72, width - 8);
  const y = linearScale(low, high > low ? high : 1, COUNTER_CHART_HEIGHT - 8, 8);
  const path = steps.map(([point, value], index) => {
    const joins = isMeasured(steps[index - 1]?.[1]);
    const end = steps[index + 1]?.[0] ?? runCount;
    return isMeasured(value) ? `${joins ? "L" : "M"}${x(point)} ${y(value)}H${x(end)}` : "";
  });
  return svg(
    "svg",
    {
      width,
      height: COUNTER_CHART_HEIGHT,
      role: "img",
      "aria-label": `${name}, ${counted(steps.length - 1, "change")}`,
    },
    [...new Set([low, high])].map((value) =>
      levelLine(counterText(counter, value), y(value), x(0), x(runCount)),
    ),
    svg("path", { class: "counter", d: path.join("") }),
  );
}

// A counter's row shows that counter alone, unless its history does.
function countersPanel(row) {
  const series = histories.get(seriesKey(row));
  const counters = (series?.counters ?? []).filter(
    ({ name }) => row.metric === "time" || (name === row.metric && !row.series),
  );
  if (counters.length === 0) return null;
  const chart = (counter) => {
    const latest = counter.steps.findLast(([, value]) => isMeasured(value))?.[1];
    const hasMoved = counter.steps.length > 1;
    return [
      html(
        "h3",
        {},
        shortened(counter.name),
        " ",
        faint(counterText(counter, latest), !hasMoved && ", unchanged"),
      ),
      hasMoved && chartBox((width) => counterChart(counter, series.levels.length, width)),
    ];
  };
  return panel(`Counters over ${counted(series.levels.length, "run")}`, counters.map(chart));
}

function footprintChangesPanel(row) {
  const series = histories.get(seriesKey(row));
  if (!series?.footprint_changes.length) return null;
  const cells = eventsOf(series, (point) => point.footprint).map(({ run, began, footprint }) => [
    html("span", { class: "tight" }, formatDay(run.date)),
    beginningText(began),
    shortened(footprint, 400),
  ]);
  return panel(
    "Changes of footprint",
    limitedTable(["Date", "Began in", "What changed"], cells.reverse()),
  );
}
