// The top of the overview: the outcome, and the two sides on each platform.

const WARNINGS_SHOWN = 48;
const FINDINGS_SHOWN = 5;
const ORIGINS_SHOWN = 12;
const NAMES_SHOWN = 4;

// Without its lead, which a list's title replaces.
const causeOf = (row) => shortened(row.cause.replace(/^(likely cause|it uses more): /, ""), 400);

const caseOnModel = (row) => [
  caseAnchor(row),
  platforms.length > 1 && faint(" on ", shortened(row.gpu)),
];

const onModels = (somePlatforms) =>
  ` on ${somePlatforms.map(({ gpu }) => shortened(gpu)).join(", ")}`;

// Where some model was not compared, nothing may read as everyone's.
const scopeText = () =>
  uncomparedGpus.length > 0 && comparedPlatforms.length > 0 && onModels(comparedPlatforms);

// Each GPU model has its own baseline, and they are named apart unless they agree.
function baselinesText() {
  const { requested, commit } = comparison.baseline;
  const line = (own, models) =>
    html(
      "div",
      {},
      commitWithSubject(own),
      models,
      requested && faint(` (asked for ${shortened(requested)})`),
    );
  const groups = [...groupBy(comparedPlatforms, (platform) => platform.baseline?.commit ?? null)];
  return groups.length < 2
    ? line(commit, scopeText())
    : groups.map(([own, sharing]) => line(own, onModels(sharing)));
}

// An open regression keeps the baseline from before it, and a case may have missed its model's.
function ownBaselinesText() {
  const groups = [...groupBy(allRows.filter(hasOwnBaseline), (row) => row.baseline_commit)];
  const untold = groups.slice(NAMES_SHOWN).flatMap(([, rows]) => rows).length;
  const line = ([commit, rows]) =>
    html("div", {}, commitLink(commit), " for ", firstOf(rows, NAMES_SHOWN, caseOnModel));
  return (
    groups.length > 0 && [
      groups.slice(0, NAMES_SHOWN).map(line),
      untold > 0 && faint(`and others for ${counted(untold, "more case")}`),
    ]
  );
}

// The longest ranges first.
function idleText() {
  const rows = allRows.filter((row) => Number.isFinite(row.gpu_idle));
  rows.sort((a, b) => b.candidate_ns - a.candidate_ns);
  const share = (row) => [caseOnModel(row), ` ${formatShare(row.gpu_idle)}`];
  return rows.length > 0 && firstOf(rows, NAMES_SHOWN, share);
}

function lastRunText(gpu) {
  const own = report.runs.filter((each) => each.gpu === gpu);
  const run = own.findLast(isTrusted) ?? own.at(-1);
  if (!run) return shortened(gpu);
  const candidate = comparedPlatforms[0]?.candidate;
  const age =
    candidate?.date > run.date &&
    `${formatAge(run.date, candidate.date)} before the candidate's run`;
  const remarks = [age, ...runCaveats(run)].filter(Boolean).join(", ");
  return [
    `${shortened(gpu)} last ran `,
    commitWithSubject(run.commit),
    ` on ${formatDay(run.date)}`,
    remarks && faint(` (${remarks})`),
  ];
}

// The findings that bisection traced to each commit or range.
function originItems() {
  const keyOf = (each) => JSON.stringify([each.culprit, each.range, each.range_reason]);
  return [...groupBy(comparison.findings.filter(isBisected), keyOf).values()].map((findings) => [
    originText(findings[0]),
    " slowed ",
    firstOf(findings, FINDING_ROWS, ({ rows }) => caseOnModel(rows[0])),
  ]);
}

// Its first row, its cause, its other rows, and the command for them all.
function findingItem(finding) {
  const [first, ...others] = finding.rows;
  return [
    caseOnModel(first),
    ` ${formatChangeOf(first, first.change)}`,
    finding.cause && `: ${causeOf(finding)}`,
    faintLine("With it: ", firstOf(others, FINDING_ROWS, caseWithChange)),
    commandBlock(finding.accept_step),
  ];
}

function outcomePanel() {
  const several = comparison.platforms.length > 1;
  const obstacles = [
    ...comparison.obstacles.map((obstacle) => obstacle.message),
    ...comparison.platforms.flatMap(({ gpu, obstacles: own }) =>
      own.map(({ message }) =>
        several && !message.includes(gpu) ? `${gpu}: ${message}` : message,
      ),
    ),
  ];
  const shared = comparison.findings.filter((finding) => finding.rows.length > 1);
  const changedKind = allRows.filter((row) => row.former_kind);
  const usingMore = allRows.filter((row) => row.uses_more && !isRed(row));
  return panel(
    null,
    html("h1", {}, outcomeBadge(comparison.outcome), " ", faint(report.tally, scopeText())),
    bulletList("The candidate changes perfcheck.toml", "warning", comparison.policy_changes),
    bulletList("Bisected", "warning", originItems(), ORIGINS_SHOWN),
    bulletList("Findings of several rows", "warning", shared.map(findingItem), FINDINGS_SHOWN),
    bulletList("Not checked", "warning", obstacles),
    bulletList(
      "Changed their kind",
      "warning",
      changedKind.map((row) => [caseAnchor(row), `: ${row.former_kind} → ${row.kind}`]),
      WARNINGS_SHOWN,
    ),
    bulletList(
      "Use more",
      "warning",
      usingMore.map((row) => [caseAnchor(row), `: ${causeOf(row)}`]),
      WARNINGS_SHOWN,
    ),
    definitions([
      ["Candidate", [commitWithSubject(comparison.candidate.commit), scopeText()]],
      ["Baseline", baselinesText()],
      ["Own baselines", ownBaselinesText()],
      ...uncomparedGpus.map((gpu) => ["Not compared", lastRunText(gpu)]),
      ["GPU idle", idleText()],
      ...comparison.notes.map((text) => ["Note", text]),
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
