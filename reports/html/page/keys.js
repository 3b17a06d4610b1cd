// The keyboard. page.html lists the keys for the reader.

const openCase = (row) => row && goTo(caseRoute(row));

function searchKeys(list) {
  return {
    ArrowDown: () => list.focus(0),
    Enter: () => openCase(bestMatch(list.listed, currentRoute())),
    Escape: () => (list.search.value ? changeView({ q: null }) : list.search.blur()),
  };
}

function listKeys(list) {
  const steps = { j: () => list.step(1), k: () => list.step(-1) };
  const row = list.listed[list.focusedIndex()];
  return row ? { ...steps, ArrowDown: steps.j, ArrowUp: steps.k, x: () => togglePick(row) } : steps;
}

function caseKeys({ row, neighbour, runChooser }) {
  return {
    j: () => openCase(neighbour(1)),
    k: () => openCase(neighbour(-1)),
    x: () => togglePick(row),
    ArrowLeft: () => runChooser?.step(-1),
    ArrowRight: () => runChooser?.step(1),
  };
}

function keysFor(app, target) {
  const { list } = app.overview;
  if (target === list.search) return searchKeys(list);
  if (byId("keys").open || target.matches?.("select, [type=search]")) return {};
  return {
    ...(app.view === app.overview ? listKeys(list) : { Escape: () => app.goBack() }),
    ...(app.view.row && caseKeys(app.view)),
    "/": () => app.startSearch(),
    "?": () => byId("keys").showModal(),
    s: () => goTo(PICKED_ROUTE),
    t: switchTheme,
  };
}

function listenToKeys(app) {
  addEventListener("keydown", (event) => {
    const action = keysFor(app, event.target)[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    event.preventDefault();
    action();
  });
}
