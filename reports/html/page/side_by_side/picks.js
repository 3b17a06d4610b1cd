// The cases that the reader has picked to see side by side, and the tray that counts them.

const PICKED_ROUTE = { ...NO_VIEW, view: "picked" };

// A pick without a GPU model means the case on every model.
function pickedRows({ picks }) {
  return [...new Set(picks.flatMap(({ name, gpu }) => rowsNamed(name, gpu)))].slice(
    0,
    DISTINCT_MARKS,
  );
}

// Each entry of the browser's history has the picks in its address, and notes how many edits of
// them it has seen.
let latestPicks = { edits: 0 };

function editPicks(picks) {
  latestPicks = { picks, edits: latestPicks.edits + 1 };
  noteInHistory({ edits: latestPicks.edits });
  (currentRoute().view === PICKED_ROUTE.view ? changeView : amendRoute)({ picks });
}

// Back and Forward undo no edit. A new address has the picks that it names.
function carryPicks() {
  const { edits = latestPicks.edits } = history.state ?? {};
  if (edits < latestPicks.edits)
    history.replaceState(history.state, "", routeWith({ picks: latestPicks.picks }));
  if (edits > latestPicks.edits) latestPicks = { picks: currentRoute().picks, edits }; // reloaded
  noteInHistory({ edits: latestPicks.edits });
}

function setPicked(someRows, wanted) {
  const others = pickedRows(currentRoute()).filter((row) => !someRows.includes(row));
  const picks = wanted ? [...others, ...someRows.filter((row) => row.metric === "time")] : others;
  editPicks(picks.slice(0, DISTINCT_MARKS));
}

const togglePick = (row) => row && setPicked([row], !pickedRows(currentRoute()).includes(row));

// `showPicks` ticks it. A counter's row has none, since it is no case of its own.
function pickBox(row) {
  if (row.metric !== "time") return null;
  const name = visible(`Pick ${shortened(row.title)} on ${shortened(row.gpu)}`);
  return Object.assign(
    html("input", {
      class: "pick",
      type: "checkbox",
      "aria-label": name,
      change: () => togglePick(row),
    }),
    { row },
  );
}

function showPicks() {
  const route = currentRoute();
  const picked = pickedRows(route);
  for (const box of document.querySelectorAll("input.pick")) box.checked = picked.includes(box.row);
  byId("home").href = addressOf({ picks: route.picks });
  byId("tray").hidden = picked.length === 0 || route.view === PICKED_ROUTE.view;
  fill(
    byId("tray"),
    html(
      "span",
      { role: "status" },
      `${picked.length} picked`,
      picked.length === DISTINCT_MARKS && ", the most",
    ),
    routeLink(PICKED_ROUTE, "Side by side"),
    button("Clear", () => editPicks([])),
  );
}
