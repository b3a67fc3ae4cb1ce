// Where work goes on and where it has been: the commands that resume a thread, and a project's folders.

const threadOf = (session) => facetNamed("thread").ofSession[session];

// branchesOf returns the sessions in which a thread can go on, the newest first.
function branchesOf(thread) {
  const { isBranch, isSubagent, end } = dataset.sessions;
  const branches = [...isBranch.keys()].filter((session) => isBranch[session] && !isSubagent[session] && threadOf(session) === thread);
  return branches.sort((a, b) => end[b] - end[a]);
}

function resumeCommand(session) {
  const line = details.commands[session];
  return line ? command(line) : html("p", { class: "obstacle" }, `It cannot be resumed here: ${details.obstacles[session]}.`);
}

function branchItem(session, position) {
  const used = `last used ${moment(dataset.sessions.end[session])}`;
  return html("li", {},
    titled([link(sessionAddress(session), html("b", {}, titleOf(session))), position && badge("", position)],
      joinFacts(describeSession(session), used)),
    details.commands && resumeCommand(session));
}

// resumeCard offers every branch of the latest threads that have one.
function resumeCard({ selection }) {
  const shownThreads = 3;
  const { isBranch, end } = dataset.sessions;
  const latest = selection.sessions().map((sum) => sum.key).filter((session) => isBranch[session]).sort((a, b) => end[b] - end[a]);
  const threads = [...new Set(latest.map(threadOf))].slice(0, shownThreads);
  if (!threads.length) return null;
  const items = threads.map(branchesOf).flatMap((branches) =>
    branches.map((session, i) => branchItem(session, branches.length > 1 && `branch ${i + 1} of ${branches.length}`)));
  return card({ size: "half", title: "What to resume", subtitle: "The latest threads. Every other session has its command on its page." },
    html("ul", { class: "items" }, items));
}

function historyCard(project) {
  if (!Object.hasOwn(details.histories, project)) return null;
  const { folders, events } = details.histories[project];
  const folderItem = ({ folder, repository, first, last }) =>
    html("li", {}, titled(folder || "An unknown folder", joinFacts(dates(dayOf(first), dayOf(last)), repository && `as ${repository}`)));
  const eventItem = ({ type, summary, confidence, time }) =>
    html("li", {}, badge("", type), " ", titled(summary, joinFacts(date(dayOf(time)), confidence)));
  return card({ title: "Names and folders", subtitle: "Where the project has lived since its beginning." },
    html("ul", { class: "items" }, folders?.map(folderItem), events?.map(eventItem)));
}
