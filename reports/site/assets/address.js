// The address holds all that a page shows, so that Back, reload and links work. After the # come a period
// (period=30, period=all, or from and to), filters named as for --where, and the view's own choices.

const FILTERS = {
  project: "Project", provider: "Client", model: "Model", person: "Person", group: "Group", host: "Machine",
  skill: "Skill", "agent-type": "Sub-agent type", agent: "Agent", thread: "Thread",
};
const PERIODS = { 7: "7 days", 30: "30 days", 90: "90 days", all: "All time" };
const DEFAULT_PERIOD = "30";

const parameters = () => new URLSearchParams(location.hash.slice(1));

function withChanges(all, changes) {
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) all.delete(name);
    else all.set(name, value);
  }
  return `#${all}`;
}

// here returns this page's address with some parameters changed. Null removes one.
const here = (changes) => withChanges(parameters(), changes);

// onPage returns the address of a page under the present period and filters.
function onPage(page, changes = {}) {
  const isShared = ([name]) => Object.hasOwn(FILTERS, name) || ["period", "from", "to"].includes(name);
  return page + withChanges(new URLSearchParams([...parameters()].filter(isShared)), changes);
}

// remember changes the address without a step in the history, as typing should.
const remember = (changes) => history.replaceState(null, "", here(changes));

const presetPeriod = (name) => ({ period: name, from: null, to: null });
const rangeOfDays = (from, to = from) => ({ period: null, from: isoDate(from), to: isoDate(to) });

// parseDay returns 0 for what is no date, or one before any transcript, as a half-typed year is.
function parseDay(text) {
  if (!/^2\d{3}-\d\d-\d\d$/.test(text)) return 0;
  return Date.parse(text) / DAY || 0;
}

// currentPeriod returns the days that the address asks for, both included. All time also has what is undated.
function currentPeriod() {
  const { first, last, latest, today } = calendarOfData();
  const from = parseDay(parameters().get("from"));
  const to = parseDay(parameters().get("to"));
  if (from || to) {
    const ends = [from || Math.min(first, to), to || Math.max(today, from)];
    return { from: Math.min(...ends), to: Math.max(...ends) };
  }
  const asked = parameters().get("period");
  const preset = Object.hasOwn(PERIODS, asked) ? asked : DEFAULT_PERIOD;
  if (preset === "all") return { preset, from: first, to: Math.max(last, latest), isAll: true };
  return { preset, from: latest - Number(preset) + 1, to: latest };
}

const currentFilters = () => Object.fromEntries([...parameters()].filter(([name]) => Object.hasOwn(FILTERS, name)));

// The skip link must not replace what the address holds.
document.querySelector(".skip")?.addEventListener("click", (event) => {
  event.preventDefault();
  document.querySelector("main :is(a, input, button)")?.focus();
});
