// What is red since when, and what has stepped lately. Cases that moved at one commit most likely
// share a cause, so they are shown together.

const GROUPS_SHOWN = 6;
const STEP_GROUPS_SHOWN = 4;
const GROUP_CASES_SHOWN = 8;

function listLink(changes, text) {
  const link = routeLink({ q: null, show: null, steps: null, ...changes }, text);
  link.addEventListener("click", () => byId("cases").scrollIntoView());
  return link;
}

function caseChip(row, figure, remark) {
  return html("li", {}, caseAnchor(row), " ", figure, platforms.length > 1 && faint(" ", shortened(row.gpu)), remark && note(remark));
}

// `listed` is the filter under which the list has the rest.
function commitGroup(kind, heading, members, chip, listed) {
  const more = members.length - GROUP_CASES_SHOWN;
  const chips = [members.slice(0, GROUP_CASES_SHOWN).map(chip), more > 0 && html("li", {}, listLink(listed, `${more} more`))];
  return html("div", { class: `group ${kind}` }, html("h3", {}, heading), html("ul", { class: "chips" }, chips));
}

function redGroup(group) {
  const { began } = group[0];
  const heading = began
    ? [html("strong", {}, `Since ${formatDay(began.date)}`), ` (${formatAge(began.date, report.date)}): `, beginningText(began)]
    : html("strong", {}, "Since the baseline");
  const figure = (row) => html("strong", { class: "bad tight" }, row.verdict === "regressed" ? formatChange(row.change) : row.verdict);
  return commitGroup("red-group", heading, group, (row) => caseChip(row, figure(row), row.cause && causeOf(row)), { show: "red" });
}

function redPanel(shownRows) {
  const red = shownRows.filter(isRed);
  if (red.length === 0) return null;
  const date = (group) => group[0].began?.date ?? "9999";
  const groups = [...groupBy(red, (row) => row.began?.first_bad).values()].sort((a, b) => date(b).localeCompare(date(a)));
  const older = groups.slice(GROUPS_SHOWN).flat().length;
  return panel(
    `${counted(red.length, "case")} red`,
    groups.slice(0, GROUPS_SHOWN).map(redGroup),
    older > 0 && html("div", { class: "group" }, listLink({ show: "red" }, `${older} more, red for longer`)),
  );
}

const ALL_STEPS = { steps: "any", sort: "-stepped" };

function stepGroup(steps) {
  const { run } = steps[0];
  const heading = [html("strong", {}, formatDay(run.date)), ": ", commitWithSubject(run.commit)];
  const chip = (step) => caseChip(step.row, stepText(step), step.newDriver && `with a change to driver ${shortened(step.run.driver)}`);
  return commitGroup("step-group", heading, steps.sort((a, b) => stepSize(b) - stepSize(a)), chip, ALL_STEPS);
}

function stepsPanel(shownRows, route) {
  if (!shownRows.some((row) => row.steps.length > 0)) return null;
  const steps = shownRows
    .flatMap((row) => recentSteps(row, route).map((step) => ({ ...step, row })))
    .sort((a, b) => b.run.date.localeCompare(a.run.date));
  // The red cases have their own panel, and would crowd out the gains.
  const others = steps.filter(({ row, run }) => !isRed(row) || row.began?.first_bad !== run.commit);
  const groups = [...groupBy(others, ({ run }) => (isGiven(run.commit) ? run.commit : run.id)).values()];
  const days = routeSelect("days", "Days of recent steps", STEP_DAYS.map((count) => [count, `${count} days`]));
  days.show(route);
  const kindLink = (kind, noun, sort) => {
    const count = steps.filter(STEP_KINDS[kind]).length;
    return count > 0 ? listLink({ steps: kind, sort }, counted(count, noun)) : faint(`no ${noun}s`);
  };
  const older = groups.slice(STEP_GROUPS_SHOWN).flat().length;
  return panel(
    null,
    html("div", { class: "bar" }, html("h2", {}, "Recent steps"), days, kindLink("gains", "gain", "step"), kindLink("slowdowns", "slowdown", "-step")),
    groups.slice(0, STEP_GROUPS_SHOWN).map(stepGroup),
    older > 0 && html("div", { class: "group" }, listLink(ALL_STEPS, `${older} more, from earlier`)),
  );
}
