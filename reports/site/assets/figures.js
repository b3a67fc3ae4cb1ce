// A Sum's figures, with the caveats of package answers. What is unknown is never shown as zero.

function tokenCaveats(sum) {
  return [
    sum.sessionsWithoutUsage && `Tokens are unknown for ${plural(sum.sessionsWithoutUsage, "session")} without a usage record.`,
    sum.sessionsWithPartialUsage && `Usage is partial for ${plural(sum.sessionsWithPartialUsage, "session")}: ` +
      "the client left out a part of what was billed, such as the input.",
    sum.wholeSessionRecords && `${plural(sum.wholeSessionRecords, "figure")} known only for a whole session, ` +
      "dated at its start, or at the shutdown that reported it.",
  ];
}

function costCaveats(sum) {
  const models = new Intl.ListFormat("en-GB").format(sum.unpricedModels.map((model) => model || "an unnamed model"));
  return [
    sum.clientCost && `${dollars(sum.clientCost)} is the clients' own figure, for models without a price.`,
    sum.unpricedTokens && `Unpriced, and so missing from a cost with +: ${plural(sum.unpricedTokens, "token")} of ${models}.`,
    sum.unknownTierTokens && "At the standard rate in a cost with ~, since that of the tier is unknown: " +
      `${plural(sum.unknownTierTokens, "token")}.`,
    ...tokenCaveats(sum),
  ];
}

function timeCaveats(sum) {
  return [sum.sessionsWithoutTimes && `Time is unknown for ${plural(sum.sessionsWithoutTimes, "session")} whose rows have none.`];
}

function costText(sum) {
  if (!sum.hasCost) return sum.hasTokens ? "unpriced" : "unknown";
  return `${sum.unknownTierTokens ? "~" : ""}${dollars(sum.cost)}${sum.unpricedTokens ? "+" : ""}`;
}

const timeMeasure = (title, field) => ({
  title,
  exact: (sum) => (sum.hasTime ? sum[field] / 1000 : null),
  text: (sum) => (sum.hasTime ? duration(sum[field]) : "unknown"),
  caveats: timeCaveats,
});

// Each measure's exact value is that of the prompt's JSON, and null if it is unknown.
const MEASURES = {
  cost: { title: "Cost", exact: (sum) => (sum.hasCost ? sum.cost / NANODOLLARS : null), text: costText, caveats: costCaveats },
  active: timeMeasure("Active", "active"),
  agent: timeMeasure("Agent time", "agent"),
  tokens: {
    title: "Tokens",
    exact: (sum) => (sum.hasTokens ? sum.tokens : null),
    text: (sum) => (sum.hasTokens ? shortCount(sum.tokens) : "unknown"),
    caveats: tokenCaveats,
  },
  sessions: { title: "Sessions", exact: (sum) => sum.sessions, text: (sum) => count(sum.sessions), caveats: () => [] },
};

// exactly shows a value, and keeps it whole for scripts and tests.
const exactly = (name, value, text) => html("data", { class: name, value }, text);

function figure(name, sum) {
  const measure = MEASURES[name];
  const value = measure.exact(sum);
  const shown = value === null ? html("span", { class: "absent" }, measure.text(sum)) : exactly(name, value, measure.text(sum));
  const caveats = measure.caveats(sum).filter(Boolean);
  if (!caveats.length) return shown;
  const tip = () => ["Mind the coverage", ...caveats];
  return [shown, html("span", { class: "warning", tabindex: 0, role: "img", "aria-label": caveats.join(" "), tip }, "!")];
}

function tile(title, value, aside) {
  return html("div", { class: "figure" },
    html("dt", {}, title), html("dd", { class: "value" }, value), html("dd", { class: "aside" }, aside));
}

const tiles = (...all) => html("dl", { class: "figures" }, all);

// change says how a measure differs from that of the period before.
function change(name, now, before) {
  const { exact, text } = MEASURES[name];
  const difference = exact(now) - exact(before);
  if (!exact(now) || !exact(before)) return `${text(before)} before`;
  if (difference === 0) return "No change";
  return [html("b", {}, `${difference < 0 ? "▼" : "▲"} ${percent(Math.abs(difference), exact(before))}`), ` from ${text(before)}`];
}

const cachedShare = (sum) => percent(sum.cacheRead, sum.tokens - sum.output);
const describeCaching = (sum) => sum.cacheRead > 0 && `${cachedShare(sum)} of input from the cache`;

// headline shows the main figures, against an earlier Sum if there is one.
function headline(sum, before) {
  const one = (name, title, aside) => tile(title, figure(name, sum), before ? change(name, sum, before) : aside);
  return tiles(
    one("cost", "Estimated cost", "At API prices"),
    one("active", "Active time", "Overlap counts once"),
    one("agent", "Agent time", "Overlap adds up"),
    one("tokens", "Tokens", describeCaching(sum)),
    one("sessions", "Sessions", `With ${plural(sum.subagents, "sub-agent")}`),
  );
}
