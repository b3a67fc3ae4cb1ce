// When and how the work was done: by day, by hour of the week, in parallel, and in how long sessions.

const describeActive = (active) => (active ? `${duration(active)} active` : "No activity");

// calendarCard shows at least half a year. The days outside the period are faint, and lead to their own view.
function calendarCard({ period, filters }) {
  const halfYear = 26;
  const year = 53;
  const { from, to } = chartedDays(period);
  const last = Math.max(to, Math.min(calendarOfData().latest, to + 7 * (halfYear / 2)));
  const weeks = Math.max(halfYear, (mondayOf(last) - mondayOf(from)) / 7 + 1);
  const first = mondayOf(last) - 7 * (weeks - 1);
  const days = Selection.of({ from: first, to: last }, filters).sumBy(byDay);
  const shades = newShades([...days.values()].map((sum) => sum.active));

  function cellOf(day) {
    if (day > last) return null;
    const sum = days.get(day);
    return {
      shade: `${shades.of(sum?.active)}${day < from || day > to ? " faint" : ""}`,
      href: here(rangeOfDays(day)),
      tip: () => [fullDate(day), describeActive(sum?.active), sum && joinFacts(costText(sum), plural(sum.sessions, "session"))],
    };
  }

  const columns = Math.min(weeks, year);
  const maps = [];
  for (let end = mondayOf(last); end >= first; end -= 7 * columns) {
    const mondayAt = (week) => end - 7 * (columns - 1 - week);
    maps.push(weeks > year && html("h3", {}, dates(mondayAt(0), Math.min(end + 6, last))), heatMap({
      title: "Active time by day",
      columns,
      heading: (week) => week < columns - 1 && dateOf(mondayAt(week)).getUTCDate() <= 7 && monthName(mondayAt(week)),
      cell: (week, weekday) => cellOf(mondayAt(week) + weekday),
    }));
  }
  const activeDays = [...days.keys()].filter((day) => day >= from && day <= to).length;
  const subtitle = `${plural(activeDays, "day")} with activity in the period.`;
  return card({ size: weeks > 30 ? "" : "half", title: "Calendar", subtitle }, maps, shades.legend);
}

// byHourOfWeek returns the active time and the sessions of each hour. Hour 0 begins Monday.
function byHourOfWeek(selection) {
  const { stretches } = dataset;
  const hours = Array.from({ length: 7 * 24 }, () => ({ active: 0, sessions: new Set() }));
  let coveredUntil = 0;
  for (const row of selection.rowsOf(stretches)) {
    const end = stretches.start[row] + stretches.length[row];
    for (let start = stretches.start[row]; start < end;) {
      const clock = onClock(start);
      const next = Math.min(end, start - (clock % HOUR) + HOUR);
      const hour = hours[weekdayOf(Math.floor(clock / DAY)) * 24 + (Math.floor(clock / HOUR) % 24)];
      hour.active += Math.max(0, next - Math.max(start, coveredUntil));
      hour.sessions.add(byTopSession(stretches.session[row]));
      start = next;
    }
    coveredUntil = Math.max(coveredUntil, end);
  }
  return hours;
}

const describeHour = (hour) => `${WEEKDAYS[Math.floor(hour / 24)]} ${twoDigits(hour % 24)}:00–${twoDigits((hour % 24) + 1)}:00`;

function hoursCard({ selection }) {
  const actives = byHourOfWeek(selection).map((hour) => hour.active);
  const shades = newShades(actives);
  const subtitle = `Busiest on ${describeHour(actives.indexOf(Math.max(...actives)))}.`;
  return card({ size: "half", title: "Hours of the week", subtitle }, heatMap({
    title: "Active time by hour of the week",
    columns: 24,
    heading: (hour) => hour % 3 === 0 && `${hour}h`,
    cell(hourOfDay, weekday) {
      const hour = weekday * 24 + hourOfDay;
      return {
        shade: shades.of(actives[hour]),
        href: onPage("sessions.html", { hour }),
        tip: () => [describeHour(hour), describeActive(actives[hour])],
      };
    },
  }), shades.legend);
}

const PARALLEL_BINS = ["1", "2", "3", "4", "5", "6+"];

// byConcurrency returns the active time and the sessions of each bin, and the most that worked at once.
// It sweeps over the starts and ends of the stretches.
function byConcurrency(selection) {
  const { stretches } = dataset;
  const changes = selection.rowsOf(stretches).filter((row) => stretches.length[row] > 0)
    .flatMap((row) => [{ row, time: stretches.start[row] }, { row, time: stretches.start[row] + stretches.length[row] }])
    .sort((a, b) => a.time - b.time);
  const bins = PARALLEL_BINS.map(() => ({ active: 0, sessions: new Set() }));
  const running = new Set();
  let now = 0;
  let most = 0;
  for (const { row, time } of changes) {
    if (running.size && time > now) {
      const bin = bins[Math.min(running.size, bins.length) - 1];
      bin.active += time - now;
      for (const other of running) bin.sessions.add(byTopSession(stretches.session[other]));
      most = Math.max(most, running.size);
    }
    now = time;
    if (!running.delete(row)) running.add(row);
  }
  return { bins, most };
}

const SMALL_CHART = 135;

function parallelCard({ selection }) {
  const { bins, most } = byConcurrency(selection);
  const total = selection.total().active;
  const bars = bins.map(({ active }, i) => ({
    label: PARALLEL_BINS[i],
    href: onPage("sessions.html", { parallel: i }),
    tip: active > 0 && (() => [`${PARALLEL_BINS[i]} at once`, `${duration(active)}, ${percent(active, total)} of active time`]),
    segments: [{ colour: colour(0), value: (100 * active) / total }],
  }));
  return card({ size: "third", title: "Parallel agents", subtitle: "Active time by how many worked at once." },
    keyNumbers(["Two or more", percent(total - bins[0].active, total)], ["Most at once", count(most)]),
    barChart({ title: "Share of active time by agents at once", height: SMALL_CHART, bars, label: (value) => `${value}%` }));
}

const LENGTH_BINS = [
  { name: "<5m", below: 5 * MINUTE }, { name: "<15m", below: 15 * MINUTE }, { name: "<30m", below: 30 * MINUTE },
  { name: "<1h", below: HOUR }, { name: "<2h", below: 2 * HOUR }, { name: "<4h", below: 4 * HOUR }, { name: "4h+", below: Infinity },
];

const lengthBinOf = (sum) => (sum.active ? LENGTH_BINS.findIndex(({ below }) => sum.active < below) : -1);

function lengthCard({ selection }) {
  const timed = selection.sessions().filter((sum) => sum.active).sort((a, b) => a.active - b.active);
  const quantile = (share) => duration(timed[Math.ceil(share * timed.length) - 1].active);
  const bars = LENGTH_BINS.map(({ name }, i) => {
    const value = timed.filter((sum) => lengthBinOf(sum) === i).length;
    return {
      label: name,
      href: onPage("sessions.html", { length: i }),
      tip: value > 0 && (() => [name, plural(value, "session")]),
      segments: [{ colour: colour(0), value }],
    };
  });
  return card({ size: "third", title: "Session length", subtitle: "Active time, with sub-agents." },
    keyNumbers(["Median", quantile(0.5)], ["90th percentile", quantile(0.9)]),
    barChart({ title: "Sessions by active time", height: SMALL_CHART, bars, label: tick, leastStep: 1 }));
}
