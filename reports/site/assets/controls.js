// The period control and the filters. They only change the address, and show what it says. They are
// made once, so that the focus stays where it is.

// MENUS are the filters that have a menu. Any other is set by a link, and shown as a chip.
const MENUS = { project: "All projects", provider: "All clients", model: "All models", person: "All people", group: "All groups" };

const go = (changes) => { location.hash = here(changes); };

// tabs are links, of which one may be current.
function tabs(name, choices) {
  const links = choices.map(({ text, href, isCurrent }) => html("a", { href, "aria-current": isCurrent && "true" }, text));
  return html("nav", { class: "tabs", "aria-label": name }, links);
}

function periodTabs() {
  const element = tabs("Period", Object.values(PERIODS).map((text) => ({ text })));
  const show = (period) => Object.keys(PERIODS).forEach((preset, i) => {
    element.children[i].href = here(presetPeriod(preset));
    element.children[i].ariaCurrent = preset === period.preset ? "true" : null;
  });
  return { element, show };
}

function rangeControl() {
  const from = html("input", { type: "date", name: "from", "aria-label": "First day" });
  const to = html("input", { type: "date", name: "to", "aria-label": "Last day" });
  // An end that passes the other takes it along.
  const onChange = (order) => () => {
    const [first, last] = [parseDay(from.value), parseDay(to.value)];
    if (first && last) go(rangeOfDays(...order(first, last)));
  };
  from.onchange = onChange((first, last) => [first, Math.max(first, last)]);
  to.onchange = onChange((first, last) => [Math.min(first, last), last]);

  const stepButton = (direction, label, text) => html("button", {
    type: "button",
    "aria-label": label,
    onclick() {
      const period = currentPeriod();
      const shift = direction * (period.to - period.from + 1);
      go(rangeOfDays(period.from + shift, period.to + shift));
    },
  }, text);
  const earlier = stepButton(-1, "The period before", "‹");
  const later = stepButton(1, "The period after", "›");

  function show(period) {
    // Setting a value that it already has would disturb typing.
    if (from.value !== isoDate(period.from)) from.value = isoDate(period.from);
    if (to.value !== isoDate(period.to)) to.value = isoDate(period.to);
    earlier.disabled = period.from <= calendarOfData().first;
    later.disabled = Boolean(period.isAll) || period.to >= calendarOfData().today;
  }
  return { element: html("div", { class: "range" }, earlier, from, html("span", {}, "–"), to, later), show };
}

// offersChoice reports whether a facet has more than one key, or one that the user named.
const offersChoice = (facet) => facet.keys.length > 1 || (["person", "group"].includes(facet.name) && facet.keys[0]);

function filterMenu(facet) {
  const all = -1;
  const sorted = [...facet.keys.keys()].sort((a, b) => textOrder.compare(labelOf(facet, a), labelOf(facet, b)));
  const element = html("select", { name: facet.name, "aria-label": FILTERS[facet.name], autocomplete: "off" },
    html("option", { value: all }, MENUS[facet.name]),
    sorted.map((key) => html("option", { value: key }, labelOf(facet, key))));
  element.onchange = () => go({ [facet.name]: facet.keys[element.value] ?? null });

  function show(period, filters) {
    const key = facet.keys.indexOf(filters[facet.name]);
    element.value = key;
    element.classList.toggle("set", key !== all);
  }
  return { element, show, isShowing: (name, key) => name === facet.name && facet.keys.includes(key) };
}

function describeFilter(name, key) {
  const facet = facetNamed(name);
  return facet.keys.includes(key) ? labelOf(facet, facet.keys.indexOf(key)) : key;
}

const chip = (text, href) => html("a", { class: "chip", href, title: "Remove this filter" }, html("span", {}, text), "×");

// newControls returns the tabs, the bar of filters, and a function that brings both up to date.
function newControls() {
  const period = periodTabs();
  const range = rangeControl();
  const menus = Object.keys(MENUS).map(facetNamed).filter(offersChoice).map(filterMenu);
  const chips = html("div", { class: "chips" });

  function show(shownPeriod, filters) {
    for (const control of [period, range, ...menus]) control.show(shownPeriod, filters);
    const entries = Object.entries(filters);
    const unshown = entries.filter(([name, key]) => !menus.some((menu) => menu.isShowing(name, key)));
    const cleared = Object.fromEntries(entries.map(([name]) => [name, null]));
    chips.replaceChildren();
    fill(chips, {}, [
      unshown.map(([name, key]) => chip(`${FILTERS[name]}: ${describeFilter(name, key)}`, here({ [name]: null }))),
      entries.length > 0 && html("a", { class: "clear", href: here(cleared) }, "Clear filters"),
    ]);
  }
  const bar = html("div", { class: "filters" }, range.element, menus.map((menu) => menu.element), chips);
  return { tabs: period.element, bar, show };
}
