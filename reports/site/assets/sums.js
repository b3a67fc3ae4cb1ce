// Filtering and adding up the tables of package dataset. transform/totals/cells.go says why this gives
// the totals of the prompt.

const COST_KINDS = {
  inputCost: "Input", outputCost: "Output", cacheReadCost: "Cache reads", cacheWriteCost: "Cache writes",
  webSearchCost: "Web searches", clientCost: "Clients' own figure",
};

// once returns a function that computes its value on the first call.
function once(compute) {
  let value;
  return () => (value ??= compute());
}

const facetNamed = (name) => dataset.facets.find((facet) => facet.name === name);
const labelOf = (facet, key) => (facet.labels ?? facet.keys)[key] || facet.blank;

// A grouping is a function from a row's session, place and day to the key of its group.
const byFacet = ({ ofSession, ofPlace }) => (session, place) => (ofSession ? ofSession[session] : ofPlace[place]);
const byDay = (session, place, day) => day;
const bySession = (session) => session;
const byTopSession = (session) => dataset.sessions.top[session];

// keyOfSession returns a session's key in a facet. For a facet of places, that is where it began.
const keyOfSession = (facet, session) => byFacet(facet)(session, dataset.sessions.place[session]);

// calendarOfData returns the first and last day with work, and today. The usual periods end on the latest
// day: today, unless nothing has happened for a week.
const calendarOfData = once(() => {
  const today = dayOf(dataset.now);
  const days = [...new Set([dataset.usage, dataset.stretches, dataset.starts].flatMap((table) => table.day ?? []))]
    .filter(Boolean).sort((a, b) => a - b);
  // A wrong clock must not move the periods into the future.
  const lastPast = days.findLast((day) => day <= today) ?? today;
  return { first: Math.min(days[0] ?? today, today), last: days.at(-1) ?? today, today, latest: lastPast < today - 6 ? lastPast : today };
});

// Selection is the rows that pass some tests, each a function like a grouping.
class Selection {
  #rows = new Map();

  constructor(tests) { this.tests = tests; }

  static of(period, filters) {
    const tests = period.isAll ? [] : [(session, place, day) => day >= period.from && day <= period.to];
    for (const [name, key] of Object.entries(filters)) {
      const facet = facetNamed(name);
      const keyOf = byFacet(facet);
      const wanted = facet.keys.indexOf(key);
      tests.push((session, place) => keyOf(session, place) === wanted);
    }
    return new Selection(tests);
  }

  // rowsOf returns the indexes of a table's selected rows, in order.
  rowsOf(table) {
    if (!this.#rows.has(table)) {
      const { session, place, day } = table;
      const rows = [];
      session?.forEach((_, row) => {
        if (this.tests.every((test) => test(session[row], place[row], day[row]))) rows.push(row);
      });
      this.#rows.set(table, rows);
    }
    return this.#rows.get(table);
  }

  // sumBy returns a map from the key of each group with any work to its Sum.
  sumBy(grouping) {
    const groups = new Map();
    const addRows = (table, add) => {
      for (const row of this.rowsOf(table)) {
        const key = grouping(table.session[row], table.place[row], table.day[row]);
        if (!groups.has(key)) groups.set(key, new Sum(key));
        add(groups.get(key), row);
      }
    };
    addRows(dataset.usage, (sum, row) => sum.addUsage(row));
    addRows(dataset.stretches, (sum, row) => sum.addStretch(row));
    addRows(dataset.misses, (sum, row) => sum.addMisses(row));
    addRows(dataset.starts, (sum, row) => sum.addStart(row));
    for (const [key, sum] of groups) if (!sum.sessions && !sum.sessionsWithoutTimes) groups.delete(key);
    return groups;
  }

  total = once(() => this.sumBy(() => 0).get(0) ?? new Sum(0));
  sessions = once(() => [...this.sumBy(byTopSession).values()]);

  // tally adds up some columns of a table by the value of another, which becomes the key.
  tally(table, keyColumn, columns) {
    const groups = new Map();
    for (const row of this.rowsOf(table)) {
      const key = keyColumn[row];
      if (!groups.has(key)) groups.set(key, { key });
      const group = groups.get(key);
      for (const column of columns) group[column] = (group[column] ?? 0) + table[column][row];
    }
    return [...groups.values()];
  }
}

// Sum is all that is measured of a group. Its fields are those of totals.Overview.
class Sum {
  input = 0; output = 0; cacheRead = 0; cacheWrite = 0; records = 0; largestContext = 0; copiedTokens = 0;
  inputCost = 0; outputCost = 0; cacheReadCost = 0; cacheWriteCost = 0; webSearchCost = 0; clientCost = 0;
  unpricedTokens = 0; unknownTierTokens = 0; wholeSessionRecords = 0;
  cacheMisses = 0; cacheMissCost = 0;
  active = 0; agent = 0; lastDay = 0;
  sessionsWithoutUsage = 0; sessionsWithoutTimes = 0;
  #coveredUntil = 0;
  #tops = new Set();
  // These sets are made when needed, since there can be a Sum for each session.
  #subagents; #partialSessions; #unpricedModels;

  constructor(key) { this.key = key; }

  get tokens() { return this.input + this.output + this.cacheRead + this.cacheWrite; }
  get cost() {
    return this.inputCost + this.outputCost + this.cacheReadCost + this.cacheWriteCost + this.webSearchCost + this.clientCost;
  }
  get sessions() { return this.#tops.size; }
  get subagents() { return this.#subagents?.size ?? 0; }
  get sessionsWithPartialUsage() { return this.#partialSessions?.size ?? 0; }
  get unpricedModels() { return [...(this.#unpricedModels ?? [])].sort(); }
  get hasTokens() { return this.records > 0 || this.sessionsWithoutUsage === 0; }
  get hasCost() { return this.hasTokens && (this.cost > 0 || this.unpricedTokens === 0 || this.unpricedTokens < this.tokens); }
  get hasTime() { return this.agent > 0 || this.sessionsWithoutTimes === 0; }

  #countSession(table, row) {
    const session = table.session[row];
    this.#tops.add(dataset.sessions.top[session]);
    if (dataset.sessions.isSubagent[session]) (this.#subagents ??= new Set()).add(session);
    this.lastDay = Math.max(this.lastDay, table.day[row]);
  }

  addUsage(row) {
    const { usage } = dataset;
    this.#countSession(usage, row);
    this.input += usage.input[row];
    this.output += usage.output[row];
    this.cacheRead += usage.cacheRead[row];
    this.cacheWrite += usage.cacheWrite[row];
    this.records += usage.records[row];
    this.inputCost += usage.inputCost[row];
    this.outputCost += usage.outputCost[row];
    this.cacheReadCost += usage.cacheReadCost[row];
    this.cacheWriteCost += usage.cacheWriteCost[row];
    this.webSearchCost += usage.webSearchCost[row];
    this.clientCost += usage.clientCost[row];
    this.unpricedTokens += usage.unpricedTokens[row];
    this.unknownTierTokens += usage.unknownTierTokens[row];
    this.wholeSessionRecords += usage.wholeSessionRecords[row];
    this.largestContext = Math.max(this.largestContext, usage.largestContext[row]);
    if (usage.isPartial[row]) (this.#partialSessions ??= new Set()).add(usage.session[row]);
    if (usage.unpricedTokens[row]) {
      const models = facetNamed("model");
      (this.#unpricedModels ??= new Set()).add(models.keys[models.ofPlace[usage.place[row]]]);
    }
  }

  // addStretch must get the stretches in order of their starts. Active time is their union.
  addStretch(row) {
    const { stretches } = dataset;
    this.#countSession(stretches, row);
    const start = stretches.start[row];
    const end = start + stretches.length[row];
    this.agent += end - start;
    this.active += Math.max(0, end - Math.max(start, this.#coveredUntil));
    this.#coveredUntil = Math.max(this.#coveredUntil, end);
  }

  addMisses(row) {
    this.cacheMisses += dataset.misses.responses[row];
    this.cacheMissCost += dataset.misses.cost[row];
  }

  addStart(row) {
    const { starts } = dataset;
    if (starts.isSign[row]) this.#countSession(starts, row);
    this.sessionsWithoutUsage += starts.lacksUsage[row];
    this.sessionsWithoutTimes += starts.lacksTimes[row];
    this.copiedTokens += starts.copiedTokens[row];
  }
}

const sumOf = (items, valueOf) => items.reduce((sum, item) => sum + valueOf(item), 0);
const largestOf = (items, valueOf) => items.reduce((largest, item) => Math.max(largest, valueOf(item)), 0);

// loadDetails adds the script that defines the global variable details.
const loadDetails = once(() => new Promise((resolve, reject) => {
  const onerror = () => reject(new Error("assets/details.js is missing. Run astore report again."));
  document.head.append(html("script", { src: "assets/details.js", onload: resolve, onerror }));
}));
