// All state is in the address after `#`, so that every view has a link. docs/reference/json.md
// lists its keys. In a route, the repeated `pick` and `on` become `picks`, a list of names and GPU
// models.

const NO_VIEW = {
  case: null,
  metric: null,
  run: null,
  last: null,
  gpu: null,
  family: null,
  argument: null,
  match: null,
  view: null,
  measure: null,
  scale: null,
};

function currentRoute() {
  const route = { picks: [] };
  for (const [key, value] of new URLSearchParams(location.hash.slice(1))) {
    if (key === "pick") route.picks.push({ name: value });
    else if (key === "on" && route.picks.length > 0) route.picks.at(-1).gpu = value;
    else if (key !== "picks") route[key] = value;
  }
  return route;
}

function addressOf({ picks, ...rest }) {
  const picked = picks.flatMap(({ name, gpu }) => [
    ["pick", name],
    ["on", gpu],
  ]);
  const kept = [...Object.entries(rest), ...picked].filter(
    ([key, value]) => value || (value === "" && ["case", "pick"].includes(key)),
  );
  return "#" + new URLSearchParams(kept);
}

const routeWith = (changes) => addressOf({ ...currentRoute(), ...changes });
const goTo = (changes) => location.assign(routeWith(changes));

// For what needs no entry in the browser's history, such as each letter of a search.
function amendRoute(changes) {
  history.replaceState(history.state, "", routeWith(changes));
  dispatchEvent(new Event("routeamended"));
}

// The same, for a control that changes what the view shows.
function changeView(changes) {
  amendRoute(changes);
  dispatchEvent(new Event("viewchanged"));
}

// What the browser keeps with the current entry of its history.
const noteInHistory = (notes) => history.replaceState({ ...history.state, ...notes }, "");

// A link keeps the rest of the address, such as the picked cases, even as that changes. Its
// `changes` may be a function of the route.
function routeLink(changes, ...children) {
  const link = html("a", { class: "route" }, children);
  link.addressFrom = (route) =>
    addressOf({ ...route, ...(changes instanceof Function ? changes(route) : changes) });
  link.href = link.addressFrom(currentRoute());
  return link;
}

function refreshRouteLinks(root) {
  const route = currentRoute();
  for (const link of root.querySelectorAll("a.route")) link.href = link.addressFrom(route);
}

function linkTo(changes, root) {
  const address = routeWith(changes);
  return [...root.querySelectorAll("a.route")].find((link) => link.hash === address);
}

// How many runs a history shows stays the same from case to case.
function caseRoute(row) {
  const { last, ...others } = NO_VIEW;
  return {
    ...others,
    case: row.name,
    gpu: row.gpu,
    metric: row.metric === "time" ? null : row.metric,
  };
}
