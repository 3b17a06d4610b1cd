// The lasting changes of the last weeks. A verdict forgets a gain as soon as it is the baseline.

const STEP_DAYS = ["90", "7", "30", "365"];
const STEP_KINDS = {
  any: () => true,
  gains: (step) => step.change < 0,
  slowdowns: (step) => step.change > 0,
};

// Days count back from the newest run, so a page of old results has recent steps too.
const newestDate = report.runs.reduce((newest, run) => Math.max(newest, Date.parse(run.date)), 0);
const stepDays = (route) => (Number(route.days) > 0 ? Number(route.days) : Number(STEP_DAYS[0]));
const stepTone = (change) => (change > 0 ? "bad" : "good");
const stepSize = ({ change }) => Math.abs(Math.log1p(change));

function stepsOf(series) {
  const hasSteps = series?.changes.length > 0 || series?.driver_changes.length > 0;
  return hasSteps ? eventsOf(series, (point) => point.change) : [];
}

// What else was new in a step's run, so that the code may be innocent.
function setupRemark({ run, previous, upgrade }) {
  const news = [
    previous && previous.driver !== run.driver && `a change to driver ${shortened(run.driver)}`,
    upgrade && shortened(upgrade),
  ].filter(Boolean);
  return news.length > 0 && `with ${news.join(" and ")}`;
}

function recentSteps(row, route) {
  return row.steps.filter(
    (step) => newestDate - Date.parse(step.run.date) <= stepDays(route) * 86400e3,
  );
}

// The largest of the recent steps of the kind that the list asks for.
function listedStep(row, route) {
  const isWanted = Object.hasOwn(STEP_KINDS, route.steps)
    ? STEP_KINDS[route.steps]
    : STEP_KINDS.any;
  return recentSteps(row, route)
    .filter(isWanted)
    .sort((a, b) => stepSize(b) - stepSize(a))[0];
}
