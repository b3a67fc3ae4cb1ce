// The view of one session. It is shown whole, whatever period and filters led to it.

// curveCard draws the context that each response was sent, with the misses and compactions.
function curveCard(session) {
  const curve = details.curves[session];
  if (!curve || curve.contexts.length < 2) return null;
  const { step, contexts, misses = [], compactions = [] } = curve;
  const numbers = (point) => (step === 1 ? `Response ${point + 1}` : `Up to ${step} responses from number ${count(point * step + 1)}`);
  const labelEvery = Math.ceil(contexts.length / 8);
  const bars = contexts.map((context, point) => {
    const isMiss = misses.includes(point);
    const isCompacted = compactions.includes(point);
    return {
      label: point % labelEvery === 0 && count(point * step + 1),
      tip: () => [numbers(point), `${count(context)} tokens`, isMiss && "The cache missed.", isCompacted && "It follows a compaction."],
      segments: [{ colour: colour(isCompacted ? 2 : Number(isMiss)), value: context }],
    };
  });
  const kinds = [
    { colour: colour(0), text: "Context" },
    misses.length && { colour: colour(1), text: "Cache miss" },
    compactions.length && { colour: colour(2), text: "After a compaction" },
  ];
  const subtitle = step === 1 ? "The tokens that each request sent." : `The most tokens that any of ${step} requests in a row sent.`;
  return card({ title: "Context", subtitle },
    barChart({ title: "Context by response", height: 190, bars, label: tick, leastStep: 1 }), legend(kinds.filter(Boolean)));
}

function sessionResumeCard(session) {
  if (!details.commands || dataset.sessions.isSubagent[session]) return null;
  const others = branchesOf(threadOf(session)).filter((branch) => branch !== session);
  const subtitle = others.length ? "This session, and the other sessions in which its thread can go on." : "";
  return card({ title: "Resume", subtitle },
    html("ul", { class: "items" }, html("li", {}, resumeCommand(session)), others.map((branch) => branchItem(branch))));
}

function subagentsCard(session, selection) {
  const sums = [...selection.sumBy(bySession).values()].filter((sum) => sum.key !== session);
  if (!sums.length) return null;
  const types = facetNamed("agent-type");
  const typeOf = new Map();
  for (const row of selection.rowsOf(dataset.usage)) {
    const type = types.keys[types.ofPlace[dataset.usage.place[row]]];
    if (type) typeOf.set(dataset.usage.session[row], type);
  }
  const subtitle = `${percent(sumOf(sums, (sum) => sum.cost), selection.total().cost)} of the session's cost.`;
  return sessionsCard(sums, { title: "Sub-agents", subtitle, describe: (subagent) => typeOf.get(subagent), firstRows: 7 });
}

function threadCard(session) {
  const thread = threadOf(session);
  const sums = new Selection([(other) => threadOf(other) === thread]).sessions();
  if (sums.length < 2) return null;
  const graph = `timeline-sessions.html#${new URLSearchParams({ filter: facetNamed("thread").keys[thread] })}`;
  const subtitle = ["The sessions that are one piece of work with this one. ", link(graph, "See them on a timeline.")];
  return sessionsCard(sums, { title: "Its thread", subtitle, sort: "start", firstRows: 7 });
}

function sessionHeading(session) {
  const { id, start, end, top, isGone } = dataset.sessions;
  const filterLink = (name) => {
    const facet = facetNamed(name);
    return link(onPage("index.html", { [name]: facet.keys[keyOfSession(facet, session)] }), labelOfSession(name, session));
  };
  const day = dayOf(start[session]);
  const until = dayOf(end[session]) === day ? timeOfDay(end[session]) : moment(end[session]);
  return html("div", { class: "heading" },
    html("nav", { class: "back" }, link(onPage("sessions.html"), "← Sessions")),
    html("h1", {}, titleOf(session)),
    html("p", {}, filterLink("provider"), " in ", filterLink("project"),
      day && [", ", link(onPage("index.html", rangeOfDays(day)), fullDate(day)), `, ${timeOfDay(start[session])} to ${until}`], ".",
      top[session] !== session && [" It works for ", link(sessionAddress(top[session]), titleOf(top[session])), "."],
      isGone[session] && " Its file is gone."),
    html("small", {}, joinFacts(labelOfSession("folder", session), id[session])));
}

function sessionView() {
  const session = dataset.sessions.id.indexOf(parameters().get("id"));
  if (session < 0) {
    return [html("div", { class: "heading" }, html("h1", {}, "Session")),
      empty("There is no session with this id. ", link(onPage("sessions.html"), "Search the sessions."))];
  }
  document.title = titleOf(session);
  const selection = new Selection([(other) => other === session || byTopSession(other) === session]);
  const scope = { selection, filters: {} };
  const total = selection.total();
  const prompts = dataset.sessions.prompts[session];
  return [
    sessionHeading(session),
    tiles(
      tile("Estimated cost", figure("cost", total), total.subagents ? `With ${plural(total.subagents, "sub-agent")}` : "At API prices"),
      tile("Active time", figure("active", total), total.agent > total.active && `${duration(total.agent)} of agent time`),
      tile("Tokens", figure("tokens", total), describeCaching(total)),
      total.largestContext && tile("Largest context", exactly("largestContext", total.largestContext, shortCount(total.largestContext)), "Tokens in one request"),
      tile("Prompts", count(prompts), total.records && plural(total.records, "response"))),
    cards(
      curveCard(session), sessionResumeCard(session), kindsCard(scope), cacheCard(scope),
      breakdownCard("model", scope), toolsCard(scope), breakdownCard("skill", scope),
      subagentsCard(session, selection), threadCard(session)),
  ];
}
