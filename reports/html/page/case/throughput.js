// Both sides' throughput, against the card's peak where that is known.

function throughputMeter(name, side, full) {
  const share = shareOfPeak(side);
  const facts = [
    side.bytes > 0 && formatThroughput(perSecond(side, "bytes")),
    share !== null && `${formatShare(share)} of peak`,
    side.operations > 0 && formatOperationRate(perSecond(side, "operations")),
  ];
  const bar = html("div", { style: `width: ${(100 * perSecond(side, "bytes")) / full}%` });
  return [
    html("div", {}, faint(name, " "), facts.filter(Boolean).join(" · ")),
    side.bytes > 0 && html("div", { class: `meter side-${name}` }, bar),
  ];
}

function throughputPanel({ sides }) {
  const names = SIDE_NAMES.filter((name) => sides[name]?.bytes > 0 || sides[name]?.operations > 0);
  if (names.length === 0) return null;
  const fastest = Math.max(...names.map((name) => perSecond(sides[name], "bytes")));
  const peak = fastest > 0 ? Math.max(...names.map((name) => sides[name].peak)) : 0;
  const full = Math.max(peak, fastest);
  return panel(
    "Throughput",
    names.map((name) => throughputMeter(name, sides[name], full)),
    peak > 0 && [
      html("div", {}, faint("the card's peak "), formatThroughput(peak)),
      html("div", { class: "meter" }, html("div", { style: `width: ${(100 * peak) / full}%` })),
      fastest > peak &&
        html(
          "div",
          { class: "legend" },
          "Data that stays in the L2 cache can move faster than the memory's peak.",
        ),
    ],
  );
}
