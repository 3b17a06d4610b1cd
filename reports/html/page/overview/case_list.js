// The table of cases, with search, filters and sorting. Rows are added as they scroll into view.

const ROWS_AT_A_TIME = 60;
const LIST_KEYS = ["q", "show", "steps", "sort"];

const columnClass = (column) => `${column.id}-column ${column.style ?? ""}`;

class CaseList {
  constructor() {
    this.search = routeSearch("q", "search", "Search cases ( / )");
    const verdicts = Object.keys(VERDICTS).filter((verdict) =>
      allRows.some((row) => row.verdict === verdict),
    );
    this.controls = [
      this.search,
      routeSelect("show", "Verdict", [
        ["", "All verdicts"],
        ...["red", ...verdicts].map((verdict) => [verdict, verdict]),
      ]),
      routeSelect("steps", "Recent steps", [
        ["", "With or without steps"],
        ["any", "With a step"],
        ["gains", "With a gain"],
        ["slowdowns", "With a slowdown"],
      ]),
    ];
    this.count = html("span", { id: "count", class: "faint", role: "status" });
    this.pickAll = button("Pick these", () => setPicked(this.listed, true), { id: "pick-all" });
    this.headers = COLUMNS.map((column) => this.header(column));
    this.body = html("tbody");
    this.more = button("Show more", () => this.extend());
    new IntersectionObserver((entries) => entries.at(-1).isIntersecting && this.extend(), {
      rootMargin: "400px",
    }).observe(this.more);
    const table = html("table", {}, html("thead", {}, html("tr", {}, this.headers)), this.body);
    this.element = html(
      "section",
      { id: "cases", class: "panel", tabindex: -1 },
      html("div", { class: "bar" }, this.controls, this.pickAll, this.count),
      html("div", { class: "scroll" }, table),
      this.more,
    );
  }

  header(column) {
    const click = () => {
      const current = sortingOf(currentRoute());
      const down = current.column === column ? current.sign > 0 : column.down;
      changeView({ sort: (down ? "-" : "") + column.id });
    };
    const title = column.value
      ? button(column.title, click, { id: `sort-${column.id}` })
      : column.title;
    return html("th", { scope: "col", class: columnClass(column) }, title);
  }

  show(route) {
    for (const control of this.controls) control.show(route);
    const { column, sign } = sortingOf(route);
    this.headers.forEach((header, index) => {
      if (COLUMNS[index] === column)
        header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      else header.removeAttribute("aria-sort");
    });
    this.route = route;
    this.listed = listedRows(route);
    const of = this.listed.length < allRows.length ? `${this.listed.length} of ` : "";
    fill(this.count, of + counted(allRows.length, "case"));
    this.pickAll.disabled = this.listed.length === 0 || this.listed.length > DISTINCT_MARKS;
    fill(this.body);
    this.extend();
  }

  // Whether an address asks for a particular list, other than the one that was last shown.
  isChangedBy(route) {
    return LIST_KEYS.some((key) => route[key] && route[key] !== this.route?.[key]);
  }

  reveal() {
    this.element.scrollIntoView();
    this.element.focus({ preventScroll: true });
  }

  // Says whether there were more rows.
  extend() {
    const drawn = this.body.childElementCount;
    for (const row of this.listed.slice(drawn, drawn + ROWS_AT_A_TIME)) {
      const cells = COLUMNS.map((column) =>
        html("td", { class: columnClass(column) }, column.cell(row, this.route)),
      );
      const click = (event) => {
        if (!event.target.closest("a, .pick-column") && getSelection().isCollapsed)
          goTo(caseRoute(row));
      };
      this.body.append(html("tr", { click }, cells));
    }
    this.more.hidden = this.body.childElementCount === this.listed.length;
    showPicks();
    return this.body.childElementCount > drawn;
  }

  focus(index, options = {}) {
    if (index < 0 || index >= this.listed.length) return;
    while (this.body.childElementCount <= index) this.extend();
    this.body.children[index].querySelector("a").focus(options);
  }

  focusedIndex() {
    return [...this.body.children].indexOf(document.activeElement.closest("tr"));
  }

  step(by) {
    const index = this.focusedIndex();
    this.focus(index < 0 ? 0 : index + by);
  }
}
