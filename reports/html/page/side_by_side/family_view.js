// A family of cases: its chart, the same figures as a table, and its roofline.

const FAMILY_ARGUMENTS_SHOWN = 100;

// A case's figure, which links to it, with its standing and any verdict worth a look.
function familyCell({ row, share }, measure) {
  const word = typeof row.result.level === "string" ? row.result.level : "none";
  const figure = measure.value(row) > 0 ? measure.format(measure.value(row)) : word;
  const isNotable = VERDICTS[row.verdict].tone !== "faint";
  return [
    routeLink(caseRoute(row), figure),
    standingNote(share, measure),
    originNote(row),
    isNotable && html("div", {}, verdictBadge(row)),
  ];
}

function familyTable({ axis, measure, lines }) {
  const byTick = [
    ...groupBy(
      pointsIn(lines).sort((a, b) => a.x - b.x),
      ({ tick }) => tick,
    ),
  ];
  const cells = byTick.slice(0, FAMILY_ARGUMENTS_SHOWN).map(([tick, points]) => {
    const ofLines = lines.map((line) => points.find((point) => line.points.includes(point)));
    return [tick, ...ofLines.map((point) => point && familyCell(point, measure))];
  });
  const hasSeveralModels = lines.some(({ gpu }) => gpu !== lines[0].gpu);
  const titles = lines.map(({ name, gpu, mark, shade }) => [
    legendIcon(legendMark(mark, shade)),
    breakable(shortened(name)),
    hasSeveralModels && faintLine(shortened(gpu)),
  ]);
  const more = byTick.length - cells.length;
  return panel(
    null,
    sideBySideTable([axis.title, ...titles], cells),
    hasSeveralModels && faintLine("Each GPU model has its own best."),
    more > 0 && faintLine(`and ${more} more; search to narrow them`),
  );
}

function familyPanels(members, route) {
  const found = searched(onPlatforms(members, route.gpu), route.match);
  const sweep = argumentSweep(found, route);
  if (!sweep) return panel(null, "No measured case of this family matches.");
  const leftOut = found.length - pointsIn(sweep.lines).length;
  const why = `they lack this argument, or are not among the ${DISTINCT_MARKS} best variants`;
  return [
    leftOut > 0 &&
      html(
        "p",
        { class: "warning" },
        `Left out: ${counted(leftOut, "case")}, as ${why}. Search to narrow the family.`,
      ),
    argumentPanel(sweep, route),
    familyTable(sweep),
    rooflinePanel(sweep.lines),
  ];
}

function familyView({ family, gpu }) {
  const members = families.get(family);
  if (!members) return messageView(`This report has no family “${shortened(family)}”.`);
  const gpus = platformsOf(members);
  const controls = [
    routeSearch("match", "match", "Search this family"),
    ...(gpus.length > 1 || gpu ? [platformSelect("gpu", gpus)] : []),
  ];
  const body = html("div");
  const heading = html(
    "h1",
    { tabindex: -1 },
    breakable(shortened(family)),
    " ",
    faint(`family of ${counted(members.length, "case")}`),
  );
  return {
    title: family,
    content: [
      navigation(),
      panel(null, heading, html("div", { class: "bar filters" }, controls)),
      body,
    ],
    update(route) {
      for (const control of controls) control.show(route);
      fill(body, familyPanels(members, route));
    },
  };
}
