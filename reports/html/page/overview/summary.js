// The top of the overview: the outcome, and the two sides on each platform.

const WARNINGS_SHOWN = 48;

// Without its lead, which a list's title replaces.
const causeOf = (row) => shortened(row.cause.replace(/^(likely cause|it uses more): /, ""), 400);

// Each GPU model has its own baseline, and they are named apart unless they agree.
function baselinesText() {
  const { requested, commit } = comparison.baseline;
  const asked = requested && faint(` (asked for ${shortened(requested)})`);
  const groups = [...groupBy(comparison.platforms, (platform) => platform.baseline?.commit ?? null)];
  if (groups.length < 2) return [commitWithSubject(commit), asked];
  const line = ([own, sharing]) => html("div", {}, commitWithSubject(own), ` on ${sharing.map(({ gpu }) => shortened(gpu)).join(", ")}`, asked);
  return groups.map(line);
}

function outcomePanel() {
  const several = comparison.platforms.length > 1;
  const obstacles = [
    ...comparison.obstacles.map((obstacle) => obstacle.message),
    ...comparison.platforms.flatMap(({ gpu, obstacles }) =>
      obstacles.map(({ message }) => (several && !message.includes(gpu) ? `${gpu}: ${message}` : message)),
    ),
  ];
  const changedKind = rows.filter((row) => row.former_kind).slice(0, WARNINGS_SHOWN);
  const usingMore = rows.filter((row) => row.uses_more && !isRed(row)).slice(0, WARNINGS_SHOWN);
  return panel(
    null,
    html("h1", {}, outcomeBadge(comparison.outcome), " ", faint(report.tally)),
    bulletList("The candidate changes perfcheck.toml", "warning", comparison.policy_changes),
    bulletList("Not checked", "warning", obstacles),
    bulletList("Changed their kind", "warning", changedKind.map((row) => [caseAnchor(row), `: ${row.former_kind} → ${row.kind}`])),
    bulletList("Use more", "warning", usingMore.map((row) => [caseAnchor(row), `: ${causeOf(row)}`])),
    definitions([
      ["Candidate", commitWithSubject(comparison.candidate.commit)],
      ["Baseline", baselinesText()],
      ...comparison.notes.map((note) => ["Note", note]),
      ["Next", commandBlock(report.next_steps[0])],
    ]),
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
