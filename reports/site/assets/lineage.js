// The lineage graphs: each family is a tree of cards that grows to the right, and the trees are
// packed into columns, the newest first.
function lineageView(name, { shape, picture, minute }) {
  const isFull = name === "lineage-full";
  const card = { width: 168, height: 44 }, cell = { width: 208, height: 54 }, margin = 22, familyGap = 14;
  let nodes, edges, scale, height;

  // grow gives each member a column and a row within its family. A first child continues its parent's row.
  function grow(family) {
    for (const s of family.members.toReversed()) s.rows = Math.max(1, s.children.reduce((sum, child) => sum + child.rows, 0));
    Object.assign(family.members[0], { column: 0, row: 0 });
    let columns = 1;
    for (const s of family.members) {
      let row = s.row;
      for (const child of s.children) {
        Object.assign(child, { column: s.column + 1, row });
        row += child.rows;
      }
      columns = Math.max(columns, s.column + 1);
    }
    return columns;
  }

  function layOut(selection, zoom, width) {
    // Most families are pairs, so an even number of columns fills the stage best.
    const count = 2 * Math.max(1, Math.round((width / zoom - margin) / cell.width / 2));
    const fit = width / ((count - 1) * cell.width + card.width + 2 * margin);
    scale = count > 2 ? fit : Math.min(zoom, fit * Math.max(zoom, 1));
    const skyline = new Array(count).fill(margin / 2);
    let right = 0;
    for (const family of selection.families) {
      const columns = grow(family), span = Math.min(columns, count);
      let first = 0, top = Infinity;
      for (let at = 0; at + span <= count; at++) {
        const level = Math.max(...skyline.slice(at, at + span));
        if (level < top) [first, top] = [at, level];
      }
      skyline.fill(top + family.members[0].rows * cell.height + familyGap, first, first + span);
      for (const s of family.members) Object.assign(s, { x: margin + (first + s.column) * cell.width, y: top + s.row * cell.height });
      right = Math.max(right, 2 * margin + (first + columns - 1) * cell.width + card.width);
    }
    nodes = selection.families.flatMap((family) => family.members);
    const placed = new Set(nodes);
    edges = selection.edges.filter((l) => placed.has(l.from) && placed.has(l.to));
    height = Math.max(...skyline) * scale;
    return { width: Math.max(width, Math.floor(right * scale)), height };
  }

  const cut = (text, most) => ([...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);

  function drawCard(s, layer) {
    const group = shape("g", { class: `node ${s.colour}${s.gone ? " gone" : ""}${s.matches ? "" : " dim"}`, tip: s.tip, href: s.href, transform: `translate(${s.x} ${s.y})` }, layer);
    shape("rect", { ...card, rx: 8, class: scale < 0.45 ? "far" : "" }, group);
    if (scale < 0.45) return;
    if (isFull && !s.parent) shape("circle", { cx: -9, cy: card.height / 2, r: 3.5, class: "start" }, group);
    shape("circle", { cx: 14, cy: 15, r: 4, class: "provider" }, group);
    // An inner svg clips a title of wide letters to its card.
    const text = shape("svg", { width: card.width - 6, height: card.height }, group);
    shape("text", { x: 24, y: 19, class: "title" }, text, cut(s.title || (s.subagent ? "sub-agent" : s.label), 20));
    // A moved session keeps its title, so its card has to say where it went.
    const hasMoved = s.title && s.parent && s.parent.project !== s.project;
    const about = hasMoved ? `→ ${cut(s.projectName, 14)}` : s.start ? minute(s.start).slice(0, 10) : "undated";
    shape("text", { x: 10, y: 35, class: "muted" }, text, `${about} · ${s.active}${s.warning ? " ⚠" : ""}`);
  }

  function draw(port) {
    const layer = shape("g", { transform: `translate(${-port.x} ${-port.y}) scale(${scale})` }, picture);
    const shows = (a, b) => (Math.max(a.y, b.y) + cell.height) * scale > port.y && Math.min(a.y, b.y) * scale < port.y + port.height &&
      (Math.max(a.x, b.x) + cell.width) * scale > port.x && (Math.min(a.x, b.x) - margin) * scale < port.x + port.width;
    for (const l of edges.filter((l) => shows(l.from, l.to))) {
      const x1 = l.from.x + card.width, y1 = l.from.y + card.height / 2, x2 = l.to.x, y2 = l.to.y + card.height / 2;
      const turn = Math.sign(y2 - y1) * 8, group = shape("g", { class: l.style, tip: l.tip }, layer);
      const path = l.to.parent === l.from ? `h8q8 0 8 ${turn}V${y2 - turn}q0 ${turn} 8 ${turn}H${x2}` : `C${x1 + 60} ${y1} ${x2 - 60} ${y2} ${x2} ${y2}`;
      shape("path", { d: `M${x1} ${y1}${path}` }, group);
      shape("path", { d: `M${x2} ${y2}l-6 -4v8z`, class: "head" }, group);
      if (isFull) shape("path", { d: `M${x2 - 20} ${y2}l5 -5l5 5l-5 5z`, class: "state" }, group);
    }
    for (const s of nodes) if (shows(s, s)) drawCard(s, layer);
  }

  function anchor(stage) {
    const share = stage.scrollTop / height;
    return () => { stage.scrollTop = share * height; };
  }

  const legend = [["gone", "file gone"], ...(isFull ? [["start", "start"], ["state", "source's state"]] : [])];
  return { layOut, draw, anchor, legend, minZoom: 0.15, maxZoom: 2, zoomStep: 1.5 };
}
