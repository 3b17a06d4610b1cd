// The first view: the outcome, what has moved, the families and the list of cases.

const FAMILIES_SHOWN = 40;

function familiesPanel(platform) {
  const present = [...families]
    .map(([name, members]) => [name, onPlatforms(members, platform).length])
    .filter(([, count]) => count > 0);
  if (present.length === 0) return null;
  const chip = ([name, count]) =>
    html(
      "li",
      {},
      routeLink(familyRoute(name, platform), breakable(shortened(name))),
      faint(` ${count}`),
    );
  const more = present.length - FAMILIES_SHOWN;
  return panel(
    "Families",
    html("ul", { id: "families", class: "chips" }, present.slice(0, FAMILIES_SHOWN).map(chip)),
    more > 0 && faintLine(`and ${more} more; each case links to its own`),
  );
}

class Overview {
  constructor() {
    this.title = `${comparison.outcome.toUpperCase()} · ${report.project}`;
    // It stands above all that it changes, so it stays where it is.
    this.platform = platformSelect("platform", platforms);
    this.movements = html("div");
    const worstFirst = Object.keys(OUTCOMES).flatMap((outcome) =>
      comparison.platforms.filter((each) => each.outcome === outcome),
    );
    this.platformPanels = new Map(worstFirst.map((each) => [each.gpu, platformPanel(each)]));
    this.list = new CaseList();
    this.content = [
      outcomePanel(),
      platforms.length > 1 && html("div", { class: "bar" }, this.platform),
      this.movements,
      [...this.platformPanels.values()],
      this.list.element,
    ];
  }

  update(route) {
    this.platform.show(route);
    // Searching and sorting leave the panels above the list alone.
    const scope = JSON.stringify([route.platform, route.days]);
    if (scope !== this.scope) {
      this.scope = scope;
      const shownRows = onPlatforms(allRows, route.platform);
      fill(
        this.movements,
        html("div", { class: "columns" }, redPanel(shownRows), stepsPanel(shownRows, route)),
        familiesPanel(route.platform),
      );
      for (const [gpu, element] of this.platformPanels)
        element.hidden = !platformsNamed(route.platform).includes(gpu);
    }
    this.list.show(route);
  }
}
