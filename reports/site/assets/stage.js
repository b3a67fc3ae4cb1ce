// The stage of a graph: its filter, legend, zoom and scrolling. A view lays the graph out and draws
// only the part that shows, which keeps thousands of sessions quick.
(() => {
  const panel = document.querySelector("[data-graph]");
  if (!panel) return;
  const stage = panel.querySelector(".stage"), canvas = stage.firstChild, picture = canvas.firstChild;
  const control = (id) => document.getElementById(id);
  const name = panel.dataset.graph;
  const minute = (time) => (time ? new Date(time * 1000).toISOString().slice(0, 16).replace("T", " ") : "an unknown time");
  const linkStyles = { fork: "fork", branch: "fork", resume: "resume", subagent: "subagent", relocation: "move", repo_move: "move" };

  // A graph that stands alone has no other pages to lead to.
  const isInSite = Boolean(document.querySelector(".top"));
  // The views count in seconds on the report's clock.
  const seconds = (time) => (time ? onClock(time) / 1000 : 0);
  const { links, nodes } = graphData;
  const everything = new Selection([]);
  const providerFacet = facetNamed("provider");
  const projectFacet = facetNamed("project");
  const providers = providerFacet.keys;
  const providerColour = paletteOf(providerFacet, everything);
  const activeText = (sum) => MEASURES.active.text(sum ?? new Sum());

  const projects = [];
  const projectSums = everything.sumBy(byFacet(projectFacet));
  for (const key of projectFacet.keys.keys()) {
    const sum = projectSums.get(key) ?? new Sum(key);
    projects.push({
      name: labelOf(projectFacet, key),
      size: sum.active,
      active: activeText(sum),
      warning: timeCaveats(sum).filter(Boolean).join(" "),
      href: isInSite && `index.html#${new URLSearchParams({ period: "all", project: projectFacet.keys[key] })}`,
    });
  }

  const sessionSums = everything.sumBy(bySession);
  const sessions = nodes.map((node, index) => {
    const table = dataset.sessions;
    const project = keyOfSession(projectFacet, index);
    const s = {
      index,
      project,
      id: table.id[index],
      title: table.title[index] || node.name,
      projectName: projects[project].name,
      colour: providerColour(keyOfSession(providerFacet, index)),
      start: seconds(table.start[index] || node.first),
      end: seconds(table.end[index] || node.last),
      subagent: table.isSubagent[index],
      gone: table.isGone[index],
      notable: node.notable,
      active: node.unread ? "unknown" : activeText(sessionSums.get(index)),
      warning: (node.unread && "Another file names it, but it was never read.") ||
        (node.fewTimes && "Fewer than half of its rows have a time, so its active time may be short."),
      href: isInSite && `session.html#id=${encodeURIComponent(table.id[index])}`,
      blocks: [],
    };
    s.label = s.title || s.projectName;
    s.tip = () => [
      s.label,
      `${labelOfSession("provider", index)}${s.subagent ? " sub-agent" : ""} in ${labelOfSession("folder", index)}`,
      s.start && `${minute(s.start)} to ${minute(s.end)}`,
      `Active: ${s.active} · ${plural(node.lines, "line")}`,
      s.gone && "Its file is gone.", s.warning, s.id,
    ];
    return s;
  });
  for (const row of everything.rowsOf(dataset.stretches)) {
    const { session, place, start, length } = dataset.stretches;
    const from = seconds(start[row]);
    sessions[session[row]].blocks.push({ project: projectFacet.ofPlace[place[row]], start: from, end: from + length[row] / 1000 });
  }
  for (const l of links) {
    Object.assign(l, { from: sessions[l.from], to: sessions[l.to], time: seconds(l.time) });
    l.style = `edge ${Object.hasOwn(linkStyles, l.type) ? linkStyles[l.type] : "other"}${l.inferred ? " inferred" : ""}`;
    l.tip = () => [
      `${l.kind} at ${minute(l.time)}`, `${l.from.label} → ${l.to.label}`, l.lines && `The source had ${plural(l.lines, "line")}.`,
      `Evidence: ${l.evidence}`, l.inferred && `Not recorded by the client; confidence ${l.inferred}.`,
    ];
  }

  // select gives what the controls ask for, as families: trees of sessions, the newest first.
  function select() {
    const words = searchWords(control("filter").value);
    const matches = (s) => !words.length || hasWords(`${s.label}\n${textOfSession(s.index)}`, words);
    // Whoever types an id wants that session, whatever the boxes say.
    const isNamed = (s) => words.length > 0 &&
      [s.id, shortID(s.index), dataset.sessions.clientId[s.index]].some((id) => words.includes(id.toLowerCase()));
    const allowed = (s) => control("subagents").checked || !s.subagent;
    const edges = links.filter((l) => allowed(l.from) && allowed(l.to) && (control("unresolved").checked || !l.unresolved));
    for (const s of sessions) Object.assign(s, { parent: null, children: [], linked: false, matches: matches(s) });
    for (const l of edges) {
      l.from.linked = l.to.linked = true;
      // Ancestors come first, so this cannot close a loop.
      if (!l.to.parent && l.from.index < l.to.index) (l.to.parent = l.from).children.push(l.to);
    }
    const families = [];
    for (const s of sessions) {
      const isLargeEnough = name !== "lineage-focused" && (control("all").checked || s.notable);
      s.shown = isNamed(s) || (allowed(s) && (s.linked || isLargeEnough));
      if (!s.shown) continue;
      if (!s.parent) families.push((s.family = { members: [], end: 0 }));
      else s.family = s.parent.family;
      s.family.members.push(s);
      s.family.end = Math.max(s.family.end, s.end);
    }
    const kept = families.filter((f) => f.members.some((s) => s.matches)).sort((a, b) => b.end - a.end);
    const matching = kept.flatMap((f) => f.members).filter((s) => s.matches);
    control("count").value = `${matching.length.toLocaleString("en")} of ${plural(sessions.length, "session")}`;
    return { families: kept, matching, edges, projects };
  }

  const shape = (tag, attributes, parent = picture, text = "") => parent.appendChild(svg(tag, attributes, text));

  function explainEmptiness() {
    if (!sessions.length) return "There are no sessions yet.";
    if (control("filter").value.trim()) return "No session fits the filter.";
    if (name === "lineage-focused" && !links.length) return "No session was forked, moved or delegated.";
    return "The boxes above hide every session.";
  }

  const view = (name.startsWith("lineage") ? lineageView : timelineView)(name, { shape, picture, minute });
  let selection, zoom = 1, pending = 0;

  function draw() {
    pending = 0;
    tips.hide();
    picture.replaceChildren();
    picture.setAttribute("width", stage.clientWidth);
    picture.setAttribute("height", stage.clientHeight);
    if (!selection.matching.length) {
      shape("text", { x: "50%", y: 80, "text-anchor": "middle", class: "muted" }, picture, explainEmptiness());
      return;
    }
    view.draw({ x: stage.scrollLeft, y: stage.scrollTop, width: stage.clientWidth, height: stage.clientHeight });
  }

  function layOut() {
    const size = view.layOut(selection, zoom, stage.clientWidth);
    Object.assign(canvas.style, { width: `${size.width}px`, height: `${size.height}px` });
    stage.style.setProperty("--content", `${size.height + 18}px`);
  }

  // zoomBy keeps the point at x in place, as far as the view allows.
  function zoomBy(factor, x = stage.clientWidth / 2) {
    const restore = view.anchor(stage, x);
    zoom = Math.min(Math.max(zoom * factor, view.minZoom), view.maxZoom);
    layOut();
    restore();
    draw();
  }

  function update() {
    selection = select();
    layOut();
    stage.scrollTop = 0;
    draw();
  }

  const key = panel.querySelector(".legend");
  const entry = (mark, text) => {
    const item = key.appendChild(document.createElement("li"));
    item.appendChild(document.createElement("i")).className = mark;
    item.append(text);
  };
  providers.forEach((provider, index) => entry(providerColour(index), provider));
  for (const [mark, text] of view.legend) entry(mark, text);
  const edgeNames = { fork: "fork or branch", resume: "resume", move: "move", subagent: "sub-agent", other: "other edge", inferred: "inferred" };
  const stylesInUse = new Set(links.flatMap((l) => l.style.split(" ")));
  for (const [style, text] of Object.entries(edgeNames)) if (stylesInUse.has(style)) entry(`edge ${style}`, text);
  control("unresolved").parentNode.hidden = !links.some((l) => l.unresolved);
  control("subagents").parentNode.hidden = !sessions.some((s) => s.subagent);

  panel.querySelector(".toolbar").addEventListener("input", update);
  control("zoom-in").onclick = () => zoomBy(view.zoomStep);
  control("zoom-out").onclick = () => zoomBy(1 / view.zoomStep);
  control("reset").onclick = () => { zoom = 1; stage.scrollLeft = 0; update(); };
  stage.addEventListener("scroll", () => { pending ||= requestAnimationFrame(draw); });
  stage.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomBy(view.zoomStep ** Math.max(-1, Math.min(1, -event.deltaY / 100)), event.clientX - stage.getBoundingClientRect().left);
  }, { passive: false });
  stage.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse" && event.buttons === 1 && picture.contains(event.target)) stage.scrollBy(-event.movementX, -event.movementY);
  });
  stage.addEventListener("keydown", (event) => {
    const direction = { "+": 1, "=": 1, "-": -1 }[event.key];
    if (direction && !event.ctrlKey && !event.metaKey) zoomBy(view.zoomStep ** direction);
  });
  // A click that ends a drag leads nowhere.
  let pressedAt;
  stage.addEventListener("pointerdown", (event) => { pressedAt = event; });
  stage.addEventListener("click", (event) => {
    const href = event.target.closest("[href]")?.getAttribute("href");
    if (href && Math.hypot(event.clientX - pressedAt.clientX, event.clientY - pressedAt.clientY) < 4) location.href = href;
  });

  function followAddress() {
    control("filter").value = parameters().get("filter") ?? "";
    update();
  }
  control("filter").addEventListener("input", () => remember({ filter: control("filter").value || null }));
  addEventListener("hashchange", followAddress);
  // A home with only small sessions would begin with an empty graph.
  if (!sessions.some((s) => s.notable)) control("all").checked = true;
  followAddress();
  new ResizeObserver(() => { layOut(); draw(); }).observe(stage);
})();
