// Shows the view that the address names. A view has a `title`, its `content`, and `update(route)`,
// which draws what its controls can change.

const viewKeysOf = (route) =>
  Object.fromEntries(Object.keys(NO_VIEW).map((key) => [key, route[key] ?? null]));

class App {
  constructor() {
    this.overview = new Overview();
    this.overviewScroll = 0;
    this.openedFrom = NO_VIEW;
    fill(byId("overview"), this.overview.content);
  }

  viewOf(route) {
    if (route.case !== undefined) return caseView(route);
    if (route.family) return familyView(route);
    return route.view === PICKED_ROUTE.view ? pickedView() : this.overview;
  }

  // After any move in the browser's history.
  show() {
    carryPicks();
    const [previous, route] = [this.view, currentRoute()];
    const remembered = history.state?.scroll;
    const left = { scroll: scrollY, focus: document.activeElement };
    const isReturn = previous?.row && routeWith(viewKeysOf(route)) === routeWith(this.openedFrom);
    const isNewList = this.overview.list.isChangedBy(route);
    this.view = this.viewOf(route);
    const isOverview = this.view === this.overview;
    byId("overview").hidden = !isOverview;
    byId("case").hidden = isOverview;
    fill(byId("case"), !isOverview && this.view.content);
    document.title = visible(`${shortened(this.view.title)} · perfcheck`);
    this.update();
    if (isOverview && isNewList && remembered === undefined) return this.overview.list.reveal();
    if (isOverview) return this.returnToOverview(previous, remembered);
    if (previous === this.overview) this.opened = { row: this.view.row, by: left.focus };
    if (this.view.row && !previous?.row) this.scrollBeforeCase = left.scroll;
    scrollBackTo(remembered ?? (isReturn ? this.scrollBeforeCase : 0));
    if (remembered === undefined && route.run) this.view.runChooser?.reveal();
    const link = isReturn && linkTo(caseRoute(previous.row), byId("case"));
    (link || byId("case").querySelector("h1"))?.focus({ preventScroll: true });
  }

  // The focus goes back to the link that led away. If the reader has moved on to another case, it
  // goes to that, in the same panel or else in the list, and the page follows.
  returnToOverview(previous, remembered) {
    const { list } = this.overview;
    const position = remembered ?? (previous === this.overview ? scrollY : this.overviewScroll);
    scrollBackTo(position, () => list.extend());
    if (!previous || previous === this.overview) return;
    const { row, by } = this.opened ?? {};
    const hasMovedOn = previous.row && previous.row !== row;
    const options = { preventScroll: remembered !== undefined || !hasMovedOn };
    const origin = by?.closest("#overview .panel:not(#cases)");
    const link = origin && (hasMovedOn ? linkTo(caseRoute(previous.row), origin) : by);
    if (link) link.focus(options);
    else list.focus(list.listed.indexOf(previous.row), options);
  }

  update() {
    this.view.update?.(currentRoute());
    this.followRoute();
    drawCharts();
  }

  followRoute() {
    this.address = location.hash;
    const route = currentRoute();
    if (route.case === undefined) this.openedFrom = viewKeysOf(route);
    refreshRouteLinks(byId(this.view === this.overview ? "overview" : "case"));
    showPicks();
  }

  // From a case to the last view that was none, and from there to the overview.
  goBack() {
    goTo(currentRoute().case === undefined ? NO_VIEW : this.openedFrom);
  }

  noteScroll() {
    if (this.view === this.overview) this.overviewScroll = scrollY;
  }

  startSearch() {
    if (this.view !== this.overview) {
      history.pushState(null, "", routeWith(NO_VIEW));
      this.show();
    }
    this.overview.list.search.focus();
    this.overview.list.search.select();
  }
}

applyTheme();
systemIsDark.addEventListener("change", applyTheme);
fill(byId("about"), `${shortened(report.project)} · written ${formatMinute(report.date)}`);
byId("switch-theme").addEventListener("click", switchTheme);
byId("show-keys").addEventListener("click", () => byId("keys").showModal());
byId("needs-scripts").remove();

const app = new App();
rememberScrolling(() => app.address === location.hash);
app.show();
listenToKeys(app);
byId("home").addEventListener("click", () => (app.overviewScroll = 0));
addEventListener("hashchange", () => app.show());
addEventListener("routeamended", () => app.followRoute());
addEventListener("viewchanged", () => keepingPlace(() => app.update()));
addEventListener("scroll", () => app.noteScroll());
addEventListener("resize", drawCharts);
