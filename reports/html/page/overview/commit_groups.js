// What is red since when, and what has stepped lately. Cases that moved at one commit most likely
// share a cause, so they are shown together.

const GROUPS_SHOWN = 6;
const STEP_GROUPS_SHOWN = 4;
const GROUP_CASES_SHOWN = 8;

function listLink(changes, text) {
  const link = routeLink({ q: null, show: null, steps: null, ...changes }, text);
  link.addEventListener("click", () => app.overview.list.reveal());
  return link;
}

function caseChip(row, figure, remark) {
  return html(
    "li",
    {},
    caseAnchor(row),
    " ",
    figure,
    platforms.length > 1 && faint(" ", shortened(row.gpu)),
    remark && faintLine(remark),
  );
}

// `listed` is the filter under which the list has the rest.
function commitGroup(kind, heading, members, chip, listed) {
  const more = members.length - GROUP_CASES_SHOWN;
  const chips = [
    members.slice(0, GROUP_CASES_SHOWN).map(chip),
    more > 0 && html("li", {}, listLink(listed, `${more} more`)),
  ];
  return html(
    "div",
    { class: `group ${kind}` },
    html("h3", {}, heading),
    html("ul", { class: "chips" }, chips),
  );
}

// Cases that first moved at one commit may have been last seen well at different ones.
function widestBeginning(members) {
  const place = ({ last_good }) =>
    last_good ? report.runs.findIndex((run) => run.commit === last_good) : Infinity;
  const distinct = [...new Map(members.map(({ began }) => [began.last_good, began])).values()];
  return distinct.reduce((widest, each) => (place(each) < place(widest) ? each : widest));
}

function redGroup(group) {
  const began = group[0].began && widestBeginning(group);
  const finding = group.find((row) => row.finding?.culprit)?.finding;
  const heading = began
    ? [
        html("strong", {}, `Since ${formatDay(began.date)}`),
        ` (${formatAge(began.date, report.date)}): `,
        finding ? originText(finding) : beginningText(began),
      ]
    : html("strong", {}, "Since the baseline");
  const figure = (row) =>
    html(
      "strong",
      { class: "bad tight" },
      row.verdict === "regressed" ? formatChangeOf(row, row.change) : row.verdict,
    );
  return commitGroup(
    "red-group",
    heading,
    group,
    (row) => caseChip(row, figure(row), row.cause && causeOf(row)),
    { show: "red" },
  );
}

function redPanel(shownRows) {
  const red = shownRows.filter(isRed);
  if (red.length === 0) return null;
  const date = (group) => group[0].began?.date ?? "9999";
  const keyOf = (row) => row.finding?.culprit?.commit ?? row.began?.first_bad;
  const groups = [...groupBy(red, keyOf).values()].sort((a, b) => date(b).localeCompare(date(a)));
  const older = groups.slice(GROUPS_SHOWN).flat().length;
  return panel(
    `${counted(red.length, "case")} red`,
    groups.slice(0, GROUPS_SHOWN).map(redGroup),
    older > 0 &&
      html("div", { class: "group" }, listLink({ show: "red" }, `${older} more, red for longer`)),
  );
}

const ALL_STEPS = { steps: "any", sort: "-stepped" };

// The steps come largest first.
function stepGroup(steps) {
  const began = widestBeginning(steps);
  const heading = [html("strong", {}, formatDay(began.date)), ": ", beginningText(began)];
  const chip = (step) => caseChip(step.row, stepText(step.row, step), setupRemark(step));
  return commitGroup("step-group", heading, steps, chip, ALL_STEPS);
}

// The red cases have their own panel, and the many steps of a creep would crowd out the gains.
const isPartOfRed = ({ row, run, change }) =>
  isRed(row) && change > 0 && row.began && run.date >= row.began.date;

function stepsPanel(shownRows, route) {
  if (!shownRows.some((row) => row.steps.length > 0)) return null;
  const steps = shownRows
    .flatMap((row) => recentSteps(row, route).map((step) => ({ ...step, row })))
    .sort((a, b) => stepSize(b) - stepSize(a));
  const keyOf = ({ run }) => (isGiven(run.commit) ? run.commit : run.id);
  const groups = [
    ...groupBy(
      steps.filter((step) => !isPartOfRed(step)),
      keyOf,
    ).values(),
  ];
  const largest = groups
    .slice(0, STEP_GROUPS_SHOWN)
    .sort(([a], [b]) => b.run.date.localeCompare(a.run.date));
  const days = routeSelect(
    "days",
    "Days of recent steps",
    STEP_DAYS.map((count) => [count, `${count} days`]),
  );
  days.show(route);
  // As many as the list will have.
  const caseCount = (kind) => new Set(steps.filter(STEP_KINDS[kind]).map(({ row }) => row)).size;
  const kindLink = (kind, noun, sort) => {
    const count = caseCount(kind);
    return count > 0
      ? listLink({ steps: kind, sort }, `${counted(count, "case")} with a ${noun}`)
      : faint(`no ${noun}s`);
  };
  const all = listLink(ALL_STEPS, `${counted(caseCount("any"), "case")} with a step`);
  return panel(
    null,
    html(
      "div",
      { class: "bar" },
      html("h2", {}, "Recent steps"),
      days,
      kindLink("gains", "gain", "step"),
      kindLink("slowdowns", "slowdown", "-step"),
    ),
    largest.map(stepGroup),
    groups.length > largest.length &&
      html("div", { class: "group" }, "These are the largest. See the ", all),
  );
}
