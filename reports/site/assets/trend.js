// Cost and time through a period, and the course of a single day.

const MAX_SERIES = 8;
const GROUPINGS = ["project", "provider", "model", "group", "person"];

// rankBySize sorts sums by their share of the cost plus their share of the time.
function rankBySize(sums) {
  const cost = sumOf(sums, (sum) => sum.cost) || 1;
  const active = sumOf(sums, (sum) => sum.active) || 1;
  const sizeOf = (sum) => sum.cost / cost + sum.active / active;
  return sums.toSorted((a, b) => sizeOf(b) - sizeOf(a));
}

const rankedKeys = (facet, selection) => rankBySize([...selection.sumBy(byFacet(facet)).values()]).map((sum) => sum.key);

const recentWork = once(() => Selection.of({ from: calendarOfData().latest - DEFAULT_PERIOD, to: Infinity }, {}));

// paletteOf returns the colour of each key of a facet. While there are colours enough, a key has the same
// under every filter, and recent work gets the clearest. Else the largest of the selection get them.
function paletteOf(facet, selection) {
  const isStable = facet.keys.length <= COLOURS;
  const keys = isStable ? [...rankedKeys(facet, recentWork()), ...facet.keys.keys()] : rankedKeys(facet, selection).slice(0, MAX_SERIES);
  const named = [...new Set(keys)].filter((key) => facet.keys[key]);
  return (key) => (named.includes(key) ? colour(named.indexOf(key)) : "rest");
}

function firstOfMonth(day, monthsLater = 0) {
  return Date.UTC(dateOf(day).getUTCFullYear(), dateOf(day).getUTCMonth() + monthsLater) / DAY;
}

// A unit is what one bar covers. The first that a period has few enough of is used.
const UNITS = [
  { title: "Day by day", mostDays: 92, startOf: (day) => day, next: (day) => day + 1, label: shortDate },
  { title: "Week by week", mostDays: 2 * 366, startOf: mondayOf, next: (day) => day + 7, label: shortDate },
  {
    title: "Month by month", mostDays: Infinity, startOf: firstOfMonth, next: (day) => firstOfMonth(day, 1),
    label: (day) => `${monthName(day)} ${dateOf(day).getUTCFullYear()}`,
  },
];

// chartedDays leaves out the empty years of a range that reaches far beyond the data.
function chartedDays(period) {
  const { first, last, today } = calendarOfData();
  if (period.to - period.from < 366) return period;
  return { from: Math.max(period.from, first), to: Math.min(period.to, Math.max(last, today)) };
}

function currentGrouping(filters) {
  const offered = GROUPINGS.filter((name) => offersChoice(facetNamed(name)));
  const asked = parameters().get("by");
  const name = offered.includes(asked) ? asked : offered.find((one) => !(one in filters)) ?? "project";
  const choices = offered.map((one) => ({ text: FILTERS[one], href: here({ by: one }), isCurrent: one === name }));
  return { facet: facetNamed(name), control: offered.length > 1 && tabs("Group by", choices) };
}

// seriesOf returns a series for each key with a colour and one for the rest, and a grouping into them.
function seriesOf(facet, selection) {
  const colourOf = paletteOf(facet, selection);
  const keyOf = byFacet(facet);
  const ranked = rankedKeys(facet, selection);
  const named = (key) => ({ colour: colourOf(key), text: labelOf(facet, key), href: here({ [facet.name]: facet.keys[key], by: null }) });
  const series = ranked.filter((key) => colourOf(key) !== "rest").map(named);
  const rest = ranked.filter((key) => colourOf(key) === "rest");
  if (rest.length) series.push(rest.length === 1 ? named(rest[0]) : { colour: "rest", text: plural(rest.length, "other") });
  return { series, colourOf: (session, place) => colourOf(keyOf(session, place)) };
}

function dearestDay(selection) {
  const days = [...selection.sumBy(byDay).values()].filter((sum) => sum.key && sum.cost);
  const dearest = days.sort((a, b) => b.cost - a.cost)[0];
  if (!dearest) return "Choose a bar to see its sessions.";
  return ["The dearest day was ", link(here(rangeOfDays(dearest.key)), fullDate(dearest.key)), `, at ${costText(dearest)}.`];
}

function trendCard({ selection, period, filters }) {
  const { from, to } = chartedDays(period);
  const unit = UNITS.find(({ mostDays }) => to - from < mostDays);
  const { facet, control } = currentGrouping(filters);
  const { series, colourOf } = seriesOf(facet, selection);
  const wholes = selection.sumBy((session, place, day) => unit.startOf(day));
  const parts = selection.sumBy((session, place, day) => `${unit.startOf(day)} ${colourOf(session, place)}`);
  const starts = [];
  for (let day = unit.startOf(from); day <= to; day = unit.next(day)) starts.push(day);
  const labelEvery = starts.length <= 7 ? 2 : Math.ceil(starts.length / 5);

  function barOf(start, i, name) {
    const { exact, text } = MEASURES[name];
    const first = Math.max(start, from);
    const last = Math.min(unit.next(start) - 1, to);
    const shown = series.map((one) => ({ ...one, sum: parts.get(`${start} ${one.colour}`) })).filter((one) => one.sum);
    const tip = () => [
      `${first === last ? fullDate(first) : dates(first, last)}: ${text(wholes.get(start))}`,
      ...shown.filter((one) => exact(one.sum) !== 0).map((one) => `${one.text}: ${text(one.sum)}`),
    ];
    const perUnit = name === "active" ? HOUR / 1000 : 1;
    return {
      label: i % labelEvery === Math.floor(labelEvery / 2) && unit.label(start),
      href: here(rangeOfDays(first, last)),
      tip: wholes.has(start) && tip,
      segments: shown.map((one) => ({ colour: one.colour, value: exact(one.sum) / perUnit })),
    };
  }

  const draw = (name, title, label) =>
    html("div", {}, html("h3", {}, title), barChart({ title, label, height: 210, bars: starts.map((start, i) => barOf(start, i, name)) }));
  return card({ title: unit.title, subtitle: dearestDay(selection), control },
    html("div", { class: "pair" },
      selection.total().cost > 0 && draw("cost", "Estimated cost", (value) => `$${tick(value)}`),
      selection.total().active > 0 && draw("active", "Active time", (value) => `${tick(value)}h`)),
    legend(series));
}

// dayCard draws when each session of one day was at work. Sessions that do not overlap share a lane.
function dayCard({ selection, filters }) {
  const { stretches } = dataset;
  const rows = selection.rowsOf(stretches).filter((row) => stretches.length[row] > 0);
  if (!rows.length) return null;
  const { facet, control } = currentGrouping(filters);
  const { series, colourOf } = seriesOf(facet, selection);
  const endOf = (row) => stretches.start[row] + stretches.length[row];
  const first = stretches.start[rows[0]] - (onClock(stretches.start[rows[0]]) % HOUR);
  const hours = Math.ceil((largestOf(rows, endOf) - first) / HOUR);
  const widthOf = (length) => `${(100 * length) / (hours * HOUR)}%`;

  const rowsBySession = new Map();
  for (const row of rows) {
    const top = byTopSession(stretches.session[row]);
    if (!rowsBySession.has(top)) rowsBySession.set(top, []);
    rowsBySession.get(top).push(row);
  }
  const sums = new Map(selection.sessions().map((sum) => [sum.key, sum]));
  const laneHeight = 22;
  const laneEnds = [];
  const marks = [...rowsBySession].map(([session, own]) => {
    const start = stretches.start[own[0]];
    const end = largestOf(own, endOf);
    const freeLane = laneEnds.findIndex((laneEnd) => laneEnd + hours * MINUTE / 4 < start);
    const lane = freeLane < 0 ? laneEnds.length : freeLane;
    laneEnds[lane] = end;
    const box = (from, length, kind) =>
      svg("rect", { class: kind, x: widthOf(from - first), width: widthOf(length), y: lane * laneHeight + 4, height: laneHeight - 6 });
    const sum = sums.get(session);
    const tip = () => [titleOf(session), describeSession(session), `${timeOfDay(start)} to ${timeOfDay(end)}`,
      joinFacts(costText(sum), `${duration(sum.active)} active`)];
    return mark({ href: sessionAddress(session), tip }, box(start, end - start, "h0"), own.map((row) =>
      box(stretches.start[row], Math.max(stretches.length[row], hours * 4000), colourOf(stretches.session[row], stretches.place[row]))));
  });

  const baseline = laneEnds.length * laneHeight + 4;
  const grid = Array.from({ length: hours + 1 }, (_, i) => [
    svg("line", { class: "grid", x1: widthOf(i * HOUR), x2: widthOf(i * HOUR), y2: baseline }),
    i % Math.ceil(hours / 6) === 0 &&
      svg("text", { x: widthOf(i * HOUR), y: baseline + 16, "text-anchor": "middle" }, timeOfDay(first + i * HOUR)),
  ]);
  return card({ title: "Through the day", subtitle: "When each session was at work.", control },
    html("div", { class: "lanes" }, chart("Sessions through the day", baseline + 20, grid, marks)), legend(series));
}
