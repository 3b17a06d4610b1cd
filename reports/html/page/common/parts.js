// Small pieces that several views use.

function badge(label, { symbol, tone }) {
  return html("span", { class: `badge ${tone}` }, html("span", { "aria-hidden": true }, symbol), label);
}

const verdictBadge = (row) => badge(row.verdict, VERDICTS[row.verdict]);
const outcomeBadge = (outcome) => badge(outcome.toUpperCase(), OUTCOMES[outcome]);
const faint = (...children) => html("span", { class: "faint" }, children);
const panel = (title, ...children) =>
  html("section", { class: "panel" }, title && html("h2", {}, title), children);

const note = (...children) => html("div", { class: "faint small" }, children);
const stepText = (step) => step && html("strong", { class: `tight ${stepTone(step.change)}` }, formatChange(step.change));

// A long name breaks after its punctuation, and so never inside a number that fits a line.
const breakable = (name) => name.split(/(?<=[/_,<])/).map((piece) => [piece, html("wbr")]);
const caseAnchor = (row) => routeLink(caseRoute(row), breakable(shortened(row.title)));
const caseFacts = (row, figures) => [caseAnchor(row), faint(` on ${shortened(row.gpu)}: `), html("strong", {}, figures)];

const navigation = (...links) => html("nav", { class: "bar" }, routeLink(NO_VIEW, "← Overview"), links);
const messageView = (text) => ({ title: "Not found", content: [navigation(), panel(null, text)] });

const subjectOf = (commit) => (Object.hasOwn(report.subjects, commit) ? report.subjects[commit] : "");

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

function beginningText(began) {
  return [
    commitWithSubject(began.first_bad),
    began.last_good && faint(", last good ", commitLink(began.last_good)),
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

// Terms without a description are left out.
function definitions(entries) {
  const given = entries.filter(([, description]) => description);
  const pair = ([term, description]) => [html("dt", {}, term), html("dd", {}, description)];
  return given.length > 0 && html("dl", {}, given.map(pair));
}

function simpleTable(titles, cellRows) {
  const line = (tag) => (cells) => html("tr", {}, cells.map((cell) => html(tag, {}, cell)));
  const head = html("thead", {}, line("th")(titles));
  return html("table", {}, head, html("tbody", {}, cellRows.map(line("td"))));
}

function bulletList(title, tone, items) {
  if (items.length === 0) return null;
  const list = html("ul", {}, items.map((item) => html("li", {}, item)));
  return [html("p", { class: tone }, html("strong", {}, title)), list];
}
