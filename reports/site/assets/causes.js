// What the money went on: kinds of token and cache misses. And what adding up files would get wrong.

const describeCause = (cause) => capitalised(dataset.misses.causes[cause] || "cause unknown");

// shares lists parts of a cost, each with a name, detail, cost, colour and perhaps an href.
function shares(parts, whole, kind = "") {
  return html("ul", { class: `parts ${kind}` }, parts.map(({ name, detail, cost, colour, href }) =>
    html("li", {}, html(href ? "a" : "div", { href },
      html("span", {}, name, html("small", {}, detail)),
      exactly("part", cost / NANODOLLARS, cost ? dollars(cost) : "–"),
      meter(cost, whole, colour)))));
}

// In kindsCard and cacheCard, sessionsWith gives the address of the sessions behind a row, if there are several.
function kindsCard({ selection }, sessionsWith) {
  const total = selection.total();
  if (!total.cost) return null;
  const parts = Object.entries(COST_KINDS).map(([kind, name], i) => {
    const tokens = total[kind.replace("Cost", "")];
    return {
      name,
      detail: joinFacts(tokens && `${shortCount(tokens)} tokens`, percent(total[kind], total.cost)),
      cost: total[kind],
      colour: colour(i),
      href: sessionsWith?.({ kind, sort: `-${kind}` }),
    };
  });
  const pricesDay = parseDay(dataset.pricesDay);
  const subtitle = `An estimate${pricesDay ? ` at the prices of ${date(pricesDay)}` : ""}, not a bill.`;
  return card({ size: "half", title: "Cost by kind of token", subtitle },
    shares(parts.filter((part) => part.cost).sort((a, b) => b.cost - a.cost), total.cost));
}

function cacheCard({ selection }, sessionsWith) {
  const total = selection.total();
  if (!total.cacheRead && !total.cacheMisses) return null;
  const { misses } = dataset;
  const parts = selection.tally(misses, misses.cause, ["responses", "tokens", "cost"]).map(({ key, responses, tokens, cost }) => ({
    name: describeCause(key),
    detail: joinFacts(`${count(responses)}×`, `${shortCount(tokens)} tokens`),
    cost,
    colour: colour(1),
    href: sessionsWith?.({ miss: misses.causes[key], sort: "-cacheMissCost" }),
  }));
  return card({ size: "half", title: "The cache", subtitle: "A miss pays again for context that the cache had held." },
    keyNumbers(
      ["Input from the cache", cachedShare(total)],
      ["Misses", exactly("cacheMisses", total.cacheMisses, count(total.cacheMisses))],
      ["They cost", exactly("cacheMissCost", total.cacheMissCost / NANODOLLARS, dollars(total.cacheMissCost))]),
    shares(parts.sort((a, b) => b.cost - a.cost), total.cacheMissCost, "compact"));
}

function ledgerCard({ selection }) {
  const total = selection.total();
  const copied = sumOf(selection.rowsOf(dataset.starts), (row) => dataset.starts.copiedTokens[row]);
  const gone = selection.sessions().filter((sum) => dataset.sessions.isGone[sum.key]);
  if (!copied && !gone.length) return null;
  const goneTokens = sumOf(gone, (sum) => sum.tokens);
  const share = (title, tokens, whole, tone, text) =>
    html("div", {}, keyNumbers([title, `${shortCount(tokens)} tokens`]), meter(tokens, whole, tone), note(text));
  return card({ size: "third", title: "Counted once, and kept", subtitle: "What adding up today's files would get wrong." },
    html("div", { class: "shares" },
      share("Copied history, left out", copied, copied + total.tokens, colour(1), "Forks and moves repeat it. It counts once."),
      share("Only the ledger remembers", goneTokens, total.tokens, colour(2), gone.length
        ? link(onPage("sessions.html", { gone: 1 }), `${plural(gone.length, "session")} without a file`)
        : "Every session still has its file.")));
}
