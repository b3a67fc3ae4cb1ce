// The stage of a graph: its filter, legend, zoom and scrolling. A view lays the graph out and draws
// only the part that shows, which keeps thousands of sessions quick.
(() => {
  const card = document.querySelector("[data-graph]");
  if (!card) return;
  const { providers, projects, sessions, links, blocks } = window.graphData;
  const stage = card.querySelector(".stage"), canvas = stage.firstChild, svg = canvas.firstChild;
  const control = (id) => document.getElementById(id);
  const name = card.dataset.graph;
  const plural = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
  const minute = (time) => (time ? new Date(time * 1000).toISOString().slice(0, 16).replace("T", " ") : "an unknown time");
  const linkStyles = { fork: "fork", branch: "fork", resume: "resume", subagent: "subagent", relocation: "move", repo_move: "move" };

  for (const [index, s] of sessions.entries()) {
    const project = projects[s.project].name, provider = providers[s.provider];
    Object.assign(s, { index, projectName: project, providerName: provider, label: s.title || project, blocks: [] });
    s.words = [s.title, project, s.folder, provider, s.id, s.thread].join("\n").toLowerCase();
    s.tip = () => [
      s.label, `${provider}${s.subagent ? " sub-agent" : ""} in ${s.folder || "an unknown folder"}`,
      s.start && `${minute(s.start)} to ${minute(s.end)}`, `Active: ${s.active} · ${plural(s.lines, "line")}`,
      s.gone && "Its file is gone.", s.warning, s.id,
    ].filter(Boolean).join("\n");
  }
  for (const [session, project, start, length] of blocks) sessions[session].blocks.push({ project, start, end: start + length });
  for (const l of links) {
    Object.assign(l, { from: sessions[l.from], to: sessions[l.to] });
    l.style = `edge ${Object.hasOwn(linkStyles, l.type) ? linkStyles[l.type] : "other"}${l.inferred ? " inferred" : ""}`;
    l.tip = () => [
      `${l.kind} at ${minute(l.time)}`, `${l.from.label} → ${l.to.label}`, l.lines && `The source had ${plural(l.lines, "line")}.`,
      `Evidence: ${l.evidence}`, l.inferred && `Not recorded by the client; confidence ${l.inferred}.`,
    ].filter(Boolean).join("\n");
  }

  // select gives what the controls ask for, as families: trees of sessions, the newest first.
  function select() {
    const words = control("filter").value.toLowerCase().split(/\s+/).filter(Boolean);
    const allowed = (s) => control("subagents").checked || !s.subagent;
    const edges = links.filter((l) => allowed(l.from) && allowed(l.to) && (control("unresolved").checked || !l.unresolved));
    for (const s of sessions) Object.assign(s, { parent: null, children: [], linked: false, matches: words.every((w) => s.words.includes(w)) });
    for (const l of edges) {
      l.from.linked = l.to.linked = true;
      // Ancestors come first, so this cannot close a loop.
      if (!l.to.parent && l.from.index < l.to.index) (l.to.parent = l.from).children.push(l.to);
    }
    const families = [];
    for (const s of sessions) {
      s.shown = allowed(s) && (s.linked || (name !== "lineage-focused" && (control("all").checked || s.notable)));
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

  function shape(tag, attributes, parent = svg, text = "") {
    const element = parent.appendChild(document.createElementNS(svg.namespaceURI, tag));
    for (const [key, value] of Object.entries(attributes)) {
      if (key === "tip") Object.assign(element, { tip: value }).dataset.tip = "";
      else element.setAttribute(key, value);
    }
    element.textContent = text;
    return element;
  }

  const view = (name.startsWith("lineage") ? lineageView : timelineView)(name, { shape, svg, minute, plural });
  let selection, zoom = 1, pending = 0;

  function draw() {
    pending = 0;
    svg.replaceChildren();
    svg.setAttribute("width", stage.clientWidth);
    svg.setAttribute("height", stage.clientHeight);
    if (!selection.matching.length) {
      const text = sessions.length ? "No session fits the filter and the boxes above." : "There are no sessions yet.";
      shape("text", { x: "50%", y: 80, "text-anchor": "middle", class: "muted" }, svg, text);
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

  const legend = card.querySelector(".legend");
  const entry = (mark, text) => {
    const item = legend.appendChild(document.createElement("li"));
    item.appendChild(document.createElement("i")).className = mark;
    item.append(text);
  };
  providers.forEach((provider, index) => entry(`c${index % 10}`, provider));
  for (const [mark, text] of view.legend) entry(mark, text);
  const edgeNames = { fork: "fork or branch", resume: "resume", move: "move", subagent: "sub-agent", other: "other edge", inferred: "inferred" };
  const stylesInUse = new Set(links.flatMap((l) => l.style.split(" ")));
  for (const [style, text] of Object.entries(edgeNames)) if (stylesInUse.has(style)) entry(`edge ${style}`, text);
  control("unresolved").parentNode.hidden = !links.some((l) => l.unresolved);
  control("subagents").parentNode.hidden = !sessions.some((s) => s.subagent);

  card.querySelector(".toolbar").addEventListener("input", update);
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
    if (event.pointerType === "mouse" && event.buttons === 1 && svg.contains(event.target)) stage.scrollBy(-event.movementX, -event.movementY);
  });
  stage.addEventListener("keydown", (event) => {
    const direction = { "+": 1, "=": 1, "-": -1 }[event.key];
    if (direction && !event.ctrlKey && !event.metaKey) zoomBy(view.zoomStep ** direction);
  });
  control("filter").value = new URLSearchParams(location.hash.slice(1)).get("filter") ?? "";
  update();
  new ResizeObserver(() => { layOut(); draw(); }).observe(stage);
})();
