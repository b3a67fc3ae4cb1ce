// The lists of sessions, of a facet's keys and of tools.

// shortID returns as much of a session's id as `astore show` needs. A redacted id has no hash to cut.
const shortID = (session) => dataset.sessions.id[session].replace(/^.*_(.{0,8}).*$/, "$1");

function labelOfSession(name, session) {
  const facet = facetNamed(name);
  return labelOf(facet, keyOfSession(facet, session));
}

// titleOf calls a session that nobody named by its id, since several can begin in one minute.
function titleOf(session) {
  const { title, isSubagent } = dataset.sessions;
  if (title[session]) return title[session];
  if (!isSubagent[session]) return `Session ${shortID(session)}`;
  return `Sub-agent ${shortID(session)}`;
}

function describeSession(session) {
  const id = dataset.sessions.title[session] && shortID(session);
  return joinFacts(labelOfSession("project", session), labelOfSession("provider", session), id);
}

function textOfSession(session) {
  const { title, id, clientId } = dataset.sessions;
  const labels = ["project", "provider", "folder", "thread"].map((name) => labelOfSession(name, session));
  return [title[session], id[session], clientId[session], ...labels].join("\n");
}

const sessionAddress = (session) => onPage("session.html", { id: dataset.sessions.id[session] });

// sessionsCard lists Sums whose keys are sessions. The options are those of listCard.
function sessionsCard(sums, { describe = describeSession, extraColumn, ...options }) {
  const startOf = (sum) => dataset.sessions.start[sum.key];
  const columns = [
    {
      name: "title", title: "Session", value: (sum) => titleOf(sum.key),
      cell: (sum) => titled(link(sessionAddress(sum.key), titleOf(sum.key)),
        joinFacts(describe(sum.key), !dataset.sessions.isSubagent[sum.key] && sum.subagents && plural(sum.subagents, "sub-agent"))),
    },
    { name: "start", title: "Begun", isNumber: true, isOptional: true, value: startOf, cell: (sum) => moment(startOf(sum)) },
    numberColumn("largestContext", "Context", shortCount, true),
    numberColumn("cacheMissCost", "Cache misses", dollars, true),
    measureColumn("tokens", true),
    measureColumn("active"),
    extraColumn,
    measureColumn("cost"),
    meterColumn(sums, (sum) => sum.cost),
  ];
  return listCard({ rows: sums, columns: columns.filter(Boolean), sort: "-cost", textOf: (sum) => textOfSession(sum.key), ...options });
}

// facetList returns the options of listCard for the keys of a facet. A row leads to the overview of its key.
function facetList(name, selection, { withBlank = true, hasKeys = false } = {}) {
  const facet = facetNamed(name);
  const rows = [...selection.sumBy(byFacet(facet)).values()].filter((sum) => withBlank || facet.keys[sum.key]);
  const colourOf = GROUPINGS.includes(name) ? paletteOf(facet, selection) : () => colour(0);
  const label = (sum) => labelOf(facet, sum.key);
  const nameCell = (sum) => titled(
    link(onPage("index.html", { [name]: facet.keys[sum.key] }), label(sum)),
    hasKeys && facet.keys[sum.key] !== label(sum) && facet.keys[sum.key]);
  return {
    rows,
    columns: [
      { name: "name", title: FILTERS[name], value: label, cell: nameCell },
      measureColumn(name === "model" ? "tokens" : "sessions", true),
      measureColumn("active"),
      measureColumn("cost"),
      meterColumn(rows, (sum) => sum.cost, (sum) => colourOf(sum.key)),
    ],
    sort: "-cost",
    textOf: (sum) => `${label(sum)}\n${facet.keys[sum.key]}`,
  };
}

const BREAKDOWNS = {
  project: { title: "Projects" },
  model: { title: "Models" },
  provider: { title: "Clients" },
  group: { title: "Groups", mustBeNamed: true },
  person: { title: "People", mustBeNamed: true },
  host: { title: "Machines", mustDiffer: true },
  skill: { title: "Skills and commands", mustBeNamed: true, withBlank: false },
  "agent-type": { title: "Sub-agent types", mustBeNamed: true, withBlank: false },
};

// breakdownCard is left out for a facet that is filtered by, or that the selection has nothing to say of.
function breakdownCard(name, { selection, filters }, size = "half") {
  const { title, mustBeNamed, mustDiffer, withBlank } = BREAKDOWNS[name];
  const facet = facetNamed(name);
  if (name in filters || (mustDiffer && facet.keys.length < 2) || (mustBeNamed && !facet.keys.some(Boolean))) return null;
  const list = facetList(name, selection, { withBlank });
  if (!list.rows.some((sum) => !mustBeNamed || facet.keys[sum.key])) return null;
  return listCard({ ...list, size, title, firstRows: 7 });
}

const describeTool = ({ server, tool }) => joinFacts(tool || "unknown", server);

function toolsCard({ selection }, sessionsWith) {
  const { tools } = details;
  const rows = selection.tally(tools, tools.tool, ["calls", "failures", "resultBytes", "linesAdded", "linesRemoved"]);
  if (!rows.length) return null;
  const nameOf = (row) => describeTool(tools.names[row.key]);
  const nameCell = (row) => (sessionsWith ? link(sessionsWith({ tool: nameOf(row) }), nameOf(row)) : nameOf(row));
  const added = sumOf(rows, (row) => row.linesAdded);
  const removed = sumOf(rows, (row) => row.linesRemoved);
  return listCard({
    size: "half",
    title: "Tools",
    subtitle: joinFacts(plural(sumOf(rows, (row) => row.calls), "call"),
      added + removed > 0 && `${plural(added, "line")} added, ${count(removed)} removed`),
    rows,
    columns: [
      { name: "name", title: "Tool", value: nameOf, cell: nameCell },
      numberColumn("resultBytes", "Results", bytes, true),
      numberColumn("failures", "Failed", count),
      numberColumn("calls", "Calls", count),
      meterColumn(rows, (row) => row.calls),
    ],
    sort: "-calls",
    textOf: nameOf,
    firstRows: 7,
  });
}

// sessionsInRows returns a test for the sessions that have a selected row of a table for which isWanted holds.
function sessionsInRows(selection, table, isWanted) {
  const sessions = new Set(selection.rowsOf(table).filter(isWanted).map((row) => byTopSession(table.session[row])));
  return (sum) => sessions.has(sum.key);
}

// NARROWINGS pick the sessions behind a bar or a row, by the parameter that its link sets. Each returns
// a description and a test, or nothing for a value that it does not know.
const NARROWINGS = {
  hour(value, selection) {
    const hour = byHourOfWeek(selection)[value];
    return hour && { text: `At work on ${describeHour(Number(value))}`, keeps: (sum) => hour.sessions.has(sum.key) };
  },
  parallel(value, selection) {
    const bin = byConcurrency(selection).bins[value];
    return bin && { text: `While ${PARALLEL_BINS[value]} worked at once`, keeps: (sum) => bin.sessions.has(sum.key) };
  },
  length: (value) => LENGTH_BINS[value] && { text: `Length ${LENGTH_BINS[value].name}`, keeps: (sum) => lengthBinOf(sum) === Number(value) },
  gone: () => ({ text: "Without a file", keeps: (sum) => dataset.sessions.isGone[sum.key] }),
  kind: (value) => Object.hasOwn(COST_KINDS, value) && {
    text: `Paid for: ${COST_KINDS[value]}`,
    keeps: (sum) => sum[value] > 0,
    extraColumn: numberColumn(value, COST_KINDS[value], dollars),
  },
  miss(value, selection) {
    const { misses } = dataset;
    const cause = misses.causes?.indexOf(value) ?? -1;
    const keeps = sessionsInRows(selection, misses, (row) => misses.cause[row] === cause);
    return cause >= 0 && { text: `Cache miss: ${describeCause(cause)}`, keeps };
  },
  tool(value, selection) {
    const { tools } = details;
    const tool = tools.names?.findIndex((name) => describeTool(name) === value);
    return { text: `Called ${value}`, keeps: sessionsInRows(selection, tools, (row) => tools.tool[row] === tool) };
  },
};

function currentNarrowing(selection) {
  const [name, value] = [...parameters()].find(([one]) => Object.hasOwn(NARROWINGS, one)) ?? [];
  const narrowing = name && NARROWINGS[name](value, selection);
  return narrowing ? { ...narrowing, chip: chip(narrowing.text, here({ [name]: null })) } : { keeps: () => true };
}
