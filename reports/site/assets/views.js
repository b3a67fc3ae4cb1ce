// The views with a period and filters, and the drawing of whichever view a page asks for. A scope is
// the period, the filters and their selection.

const sessionsWith = (changes) => onPage("sessions.html", changes);
const isOneDay = (period) => !period.isAll && period.from === period.to;

function overviewBody(scope) {
  const { selection, period, filters } = scope;
  const total = selection.total();
  const days = period.to - period.from + 1;
  const before = !period.isAll && Selection.of({ from: period.from - days, to: period.from - 1 }, filters).total();
  const hasRhythm = total.active > 0 && !isOneDay(period);
  const sessions = sessionsCard(selection.sessions(), {
    title: isOneDay(period) ? "The day's sessions" : "The dearest sessions",
    firstRows: isOneDay(period) ? 12 : 6,
    footer: link(sessionsWith(), "Open the list"),
  });
  const isProject = "project" in filters;
  const showsThePresent = period.preset && period.to >= calendarOfData().today && !Object.keys(filters).length;
  return [headline(total, before), cards(
    isOneDay(period) ? [dayCard(scope), sessions] : total.cost + total.active > 0 && trendCard(scope),
  ), cards(
    showsThePresent && [...document.getElementById("present").content.cloneNode(true).children],
  ), cards(
    breakdownCard(isProject ? "provider" : "project", scope),
    breakdownCard("model", scope),
    !isOneDay(period) && sessions,
    kindsCard(scope, sessionsWith),
    cacheCard(scope, sessionsWith),
    isProject && [resumeCard(scope), toolsCard(scope, sessionsWith)],
  ), cards(
    ["group", "person", "host"].map((name) => breakdownCard(name, scope, "third")),
  ), cards(
    [!isProject && "provider", "skill", "agent-type"].map((name) => name && breakdownCard(name, scope, "third")),
  ), cards(
    hasRhythm && [calendarCard(scope), hoursCard(scope)],
  ), cards(
    total.active > 0 && [parallelCard(scope), lengthCard(scope)],
    ledgerCard(scope),
    isProject && historyCard(filters.project),
  )];
}

function overviewTitle({ period, filters }) {
  const project = "project" in filters && describeFilter("project", filters.project);
  return joinFacts(project, isOneDay(period) && fullDate(period.from)) || "Overview";
}

function projectsBody(scope) {
  const list = facetList("project", scope.selection, { hasKeys: true });
  const lastUsed = { name: "last", title: "Last used", isNumber: true, isOptional: true, value: (sum) => sum.lastDay, cell: (sum) => date(sum.lastDay) };
  list.columns.splice(1, 0, lastUsed, measureColumn("tokens", true));
  return cards(
    listCard({ ...list, title: plural(list.rows.length, "project"), firstRows: ROWS_PER_REQUEST, inAddress: true }),
    breakdownCard("group", scope));
}

function sessionsBody({ selection, period }) {
  const { keeps, chip, extraColumn } = currentNarrowing(selection);
  const sums = selection.sessions().filter(keeps);
  const title = plural(sums.length, "session");
  const subtitle = chip ?? "Each with its sub-agents, and with what it did in the period.";
  const sessions = sessionsCard(sums, { title, subtitle, extraColumn, firstRows: 50, inAddress: true });
  if (period.isAll) return cards(sessions);
  // The search may have changed the address since the link was made.
  const widen = html("a", { href: here(presetPeriod("all")), onclick() { this.href = here(presetPeriod("all")); } }, "Search all time");
  sessions.querySelector(".below").append(widen);
  return cards(sessions);
}

const VIEWS = {
  overview: { title: overviewTitle, body: overviewBody },
  projects: { title: () => "Projects", body: projectsBody },
  sessions: { title: () => "Sessions", body: sessionsBody },
};

// describePeriod says which days are shown, and says so plainly if they do not end today.
function describePeriod(period, isCompared) {
  const { today } = calendarOfData();
  const days = period.to - period.from + 1;
  const against = isCompared && !period.isAll ? `, against the ${days === 1 ? "day" : `${count(days)} days`} before` : "";
  // The overview of one day has its date as the title.
  const text = isCompared && isOneDay(period) ? "Against the day before." : `${dates(period.from, period.to)}${against}.`;
  const daysSinceWritten = dayOf(Date.now()) - today;
  const ago = plural(today + Math.max(daysSinceWritten, 0) - period.to, "day");
  let warning = "";
  if (daysSinceWritten > 0 && period.to >= today) warning = `These pages were written on ${date(today)}, and have nothing later.`;
  else if (period.to < today && period.preset) warning = `It ends ${ago} ago, on the last day with activity.`;
  else if (period.to < today) warning = `${isOneDay(period) ? "That was" : "It ended"} ${ago} ago.`;
  return [text, warning && [" ", html("strong", { class: "past" }, warning)]];
}

function nothingFound({ period }) {
  if (period.isAll) return empty("No work fits these filters.");
  return empty("No work was done in this period", Object.keys(currentFilters()).length > 0 && " under these filters", ". ",
    link(here(presetPeriod("all")), "Show all time."));
}

// filteredView returns a function that draws a view under the present address.
function filteredView(root, view) {
  const controls = newControls();
  const heading = html("div", { class: "heading" });
  const body = html("div");
  const problems = Number(root.dataset.problems);
  root.append(html("div", { class: "titlebar" }, heading, controls.tabs), controls.bar, body);
  return () => {
    const period = currentPeriod();
    const filters = currentFilters();
    const scope = { period, filters, selection: Selection.of(period, filters) };
    document.title = view.title(scope);
    controls.show(period, filters);
    heading.replaceChildren(html("h1", {}, view.title(scope)), html("p", {}, describePeriod(period, view === VIEWS.overview),
      problems > 0 && [" ", link("quality.html", plural(problems, "problem")), " may leave the figures short."]));
    body.replaceChildren(html("div", {}, scope.selection.total().sessions ? view.body(scope) : nothingFound(scope)));
  };
}

function startView(root) {
  const name = root.dataset.view;
  const draw = name === "session" ? () => root.replaceChildren(html("div", {}, sessionView())) : filteredView(root, VIEWS[name]);
  const needsDetails = () => name === "session" || parameters().has(name === "overview" ? "project" : "tool");

  async function show() {
    root.ariaBusy = "true";
    try {
      if (needsDetails()) await loadDetails();
    } catch (error) {
      root.replaceChildren(empty(error.message));
      return;
    }
    tips.hide();
    draw();
    for (const section of document.querySelectorAll(".top a")) {
      const page = section.pathname.split("/").pop();
      if (["index.html", "projects.html", "sessions.html"].includes(page)) section.href = onPage(page);
    }
    root.ariaBusy = "false";
  }

  // A link far down the page changes what stands at its top.
  root.addEventListener("click", (event) => {
    const isNewTab = event.ctrlKey || event.metaKey || event.shiftKey;
    if (!isNewTab && event.target.closest("a[href]") && !event.target.closest(".tabs")) addEventListener("hashchange", () => scrollTo(0, 0), { once: true });
  });
  addEventListener("hashchange", show);
  show();
}

if (document.getElementById("view")) startView(document.getElementById("view"));
