// The top of the overview: the outcome, and what is red since when.

const RED_GROUPS_SHOWN = 6;
const RED_CASES_SHOWN = 8;

// Without its lead, which a list's title replaces.
const causeOf = (row) => shortened(row.cause.replace(/^(likely cause|it uses more): /, ""), 400);

function outcomePanel() {
  const several = comparison.platforms.length > 1;
  const obstacles = [
    ...comparison.obstacles.map((obstacle) => obstacle.message),
    ...comparison.platforms.flatMap(({ gpu, obstacles }) =>
      obstacles.map(({ message }) => (several && !message.includes(gpu) ? `${gpu}: ${message}` : message)),
    ),
  ];
  const changedKind = rows.filter((row) => row.former_kind).slice(0, RED_CASES_SHOWN * RED_GROUPS_SHOWN);
  const usingMore = rows.filter((row) => row.uses_more && !isRed(row)).slice(0, RED_CASES_SHOWN * RED_GROUPS_SHOWN);
  const { requested, commit } = comparison.baseline;
  return panel(
    null,
    html("h1", {}, outcomeBadge(comparison.outcome), " ", faint(report.tally)),
    bulletList("The candidate changes perfcheck.toml", "warning", comparison.policy_changes),
    bulletList("Not checked", "warning", obstacles),
    bulletList("Changed their kind", "warning", changedKind.map((row) => [caseAnchor(row), `: ${row.former_kind} → ${row.kind}`])),
    bulletList("Use more", "warning", usingMore.map((row) => [caseAnchor(row), `: ${causeOf(row)}`])),
    definitions([
      ["Candidate", commitWithSubject(comparison.candidate.commit)],
      ["Baseline", [commitWithSubject(commit), requested && faint(` (asked for ${shortened(requested)})`)]],
      ...comparison.notes.map((note) => ["Note", note]),
      ["Next", commandBlock(report.next_steps[0])],
    ]),
  );
}

// Cases that went red together most likely share a cause.
function redGroups(red) {
  const groups = new Map();
  for (const row of red) {
    const key = row.began?.first_bad ?? "";
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(row);
  }
  const date = (group) => group[0].began?.date ?? "9999";
  return [...groups.values()].sort((a, b) => date(b).localeCompare(date(a)));
}

function redCase(row) {
  return html(
    "li",
    {},
    caseAnchor(row),
    " ",
    html("strong", { class: "bad tight" }, row.verdict === "regressed" ? formatChange(row.change) : row.verdict),
    platforms.length > 1 && faint(" ", shortened(row.gpu)),
    row.cause && html("div", { class: "faint" }, causeOf(row)),
  );
}

function redGroup(group) {
  const { began } = group[0];
  const heading = began
    ? [html("strong", {}, `Since ${formatDay(began.date)}`), ` (${formatAge(began.date, report.date)}): `, beginningText(began)]
    : html("strong", {}, "Since the baseline");
  const more = group.length - RED_CASES_SHOWN;
  return html(
    "div",
    { class: "red-group" },
    html("h3", {}, heading),
    html("ul", {}, group.slice(0, RED_CASES_SHOWN).map(redCase), more > 0 && html("li", {}, allRedLink(`${more} more`))),
  );
}

const allRedLink = (text) =>
  html("a", { href: routeWith({ show: "red", q: null }), click: () => byId("cases").scrollIntoView() }, text);

function redPanel(platform) {
  const red = rows.filter((row) => isRed(row) && (!platform || row.gpu === platform));
  if (red.length === 0) return null;
  const groups = redGroups(red);
  const older = groups.slice(RED_GROUPS_SHOWN).flat().length;
  return panel(
    `${counted(red.length, "case")} red`,
    groups.slice(0, RED_GROUPS_SHOWN).map(redGroup),
    older > 0 && html("div", { class: "red-group" }, allRedLink(`${older} more, red for longer`)),
  );
}

function platformPanel(platform) {
  const differing = platform.differences.map((difference) => difference.what).join(", ");
  const summary = html(
    "summary",
    {},
    outcomeBadge(platform.outcome),
    " ",
    html("strong", {}, shortened(platform.gpu)),
    differing && faint(` · the sides differ in ${shortened(differing)}`),
  );
  return html("details", { class: "panel" }, summary, environmentFacts(platform));
}
