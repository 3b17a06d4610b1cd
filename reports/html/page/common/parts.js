// Small pieces that several views use.

function badge(label, { symbol, tone }) {
  return html(
    "span",
    { class: `badge ${tone}` },
    html("span", { "aria-hidden": true }, symbol),
    label,
  );
}

const verdictBadge = (row) => badge(row.verdict, VERDICTS[row.verdict]);
const outcomeBadge = (outcome) => badge(outcome.toUpperCase(), OUTCOMES[outcome]);
const faint = (...children) => html("span", { class: "faint" }, children);
const panel = (title, ...children) =>
  html("section", { class: "panel" }, title && html("h2", {}, title), children);

const faintLine = (...children) => html("div", { class: "faint small" }, children);
const stepText = (row, step) =>
  step &&
  html("strong", { class: `tight ${stepTone(step.change)}` }, formatChangeOf(row, step.change));

const LONGEST_UNBROKEN = 16;

// A long name breaks after its punctuation or before a number, and so never inside a number that
// fits a line.
function breakable(name) {
  return name
    .split(/(?<=[/_,<])/)
    .flatMap((piece) =>
      piece.length > LONGEST_UNBROKEN ? piece.split(/(?<![\d.^])(?=\d)/) : piece,
    )
    .map((piece) => [piece, html("wbr")]);
}

const caseAnchor = (row) => routeLink(caseRoute(row), breakable(shortened(row.title)));
const caseFacts = (row, figures) => [
  caseAnchor(row),
  faint(` on ${shortened(row.gpu)}: `),
  html("strong", {}, figures),
];

const caseWithChange = (row) => [caseAnchor(row), " ", formatChangeOf(row, row.change)];

// The first few, with commas, and how many more there are.
function firstOf(items, most, show) {
  return [
    items.slice(0, most).map((item, index) => [index > 0 && ", ", show(item)]),
    items.length > most && ` and ${items.length - most} more`,
  ];
}

// A level in its unit, or the word for what became of the run.
const levelText = (row, level) => (isMeasured(level) ? formatValue(row, level) : level);

// What keeps a run from standing for the main branch.
function runCaveats({ branch, off_branch, dirty, set_aside = dirty && "uncommitted changes" }) {
  const isElsewhere = isGiven(branch) && (off_branch || branch !== comparison.baseline.requested);
  return [
    isElsewhere && `on ${shortened(branch, 40)}`,
    set_aside && shortened(set_aside, 60),
  ].filter(Boolean);
}

// It goes with a row's figures wherever they could pass for the candidate's.
function resultOrigin(row) {
  const { run } = row.result;
  return !isCompared(row) && run && [formatDay(run.date), ...runCaveats(run)].join(", ");
}

const originNote = (row) => resultOrigin(row) && faintLine(resultOrigin(row));
const resultFacts = (row, figures) => [
  caseFacts(row, figures),
  resultOrigin(row) && faint(" · ", resultOrigin(row)),
];

const navigation = (...links) =>
  html("nav", { class: "bar" }, routeLink(NO_VIEW, "← Overview"), links);
const messageView = (text) => ({ title: "Not found", content: [navigation(), panel(null, text)] });

const subjectOf = (commit) =>
  Object.hasOwn(report.subjects, commit) ? report.subjects[commit] : "";

function commitLink(commit) {
  if (!commit) return "none";
  const linked = report.commit_url && isHash(commit);
  const href = linked ? report.commit_url.replaceAll("{commit}", commit) : null;
  return html(linked ? "a" : "span", { class: "commit", href, title: commit }, shortCommit(commit));
}

function commitWithSubject(commit) {
  const subject = subjectOf(commit);
  return [commitLink(commit), subject && ` “${shortened(subject, 100)}”`];
}

// The first run that showed a change blames its own commit only if no other lies between.
function beginningText({ last_good, first_bad }) {
  const isOneCommit =
    !last_good || [first_bad, report.first_parents[first_bad]].includes(last_good);
  return isOneCommit
    ? commitWithSubject(first_bad)
    : [commitLink(last_good), "..", commitLink(first_bad)];
}

const isBisected = (finding) => finding?.culprit || finding?.range;

// What bisection gave for a finding.
function originText({ culprit, range, range_reason }) {
  if (!culprit) return [commitLink(range.good), "..", commitLink(range.bad), ` (${range_reason})`];
  const { commit, subject, author } = culprit;
  return [
    commitLink(commit),
    subject && ` “${shortened(subject, 100)}”`,
    author && ` by ${shortened(author, 100)}`,
  ];
}

function runFacts(run) {
  const onHost = run.driver === "host";
  return [
    isGiven(run.branch) && `on ${shortened(run.branch)}`,
    formatMinute(run.date),
    isGiven(run.driver) && !onHost && `driver ${shortened(run.driver)}`,
    isGiven(run.card) && `${onHost ? "host" : "card"} ${shortCard(run.card)}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

function runText(run) {
  const setAside =
    run.set_aside && html("span", { class: "warning" }, ` · set aside: ${run.set_aside}`);
  return [commitWithSubject(run.commit), faint(" · ", runFacts(run)), setAside];
}

// Terms without a description are left out.
function definitions(entries) {
  const given = entries.filter(([, description]) => description);
  const pair = ([term, description]) => [html("dt", {}, term), html("dd", {}, description)];
  return given.length > 0 && html("dl", {}, given.map(pair));
}

function simpleTable(titles, cellRows) {
  const line = (tag) => (cells) =>
    html(
      "tr",
      {},
      cells.map((cell) => html(tag, {}, cell)),
    );
  const head = html("thead", {}, line("th")(titles));
  return html("table", {}, head, html("tbody", {}, cellRows.map(line("td"))));
}

// A short cell is a figure, and never breaks. In a narrow panel each cell has its own title.
function factsTable(titles, cellRows) {
  const table = simpleTable(titles, cellRows);
  for (const cell of table.querySelectorAll("td")) {
    cell.dataset.title = titles[cell.cellIndex];
    cell.className = cell.textContent.length <= LONGEST_UNBROKEN ? "tight" : "prose";
  }
  return html("div", { class: "scroll facts" }, table);
}

function bulletList(title, tone, items, most = Infinity) {
  if (items.length === 0) return null;
  const list = html(
    "ul",
    {},
    items.slice(0, most).map((item) => html("li", {}, item)),
    items.length > most && html("li", { class: "faint" }, `and ${items.length - most} more`),
  );
  return [html("p", { class: tone }, html("strong", {}, title)), list];
}
