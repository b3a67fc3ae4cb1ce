// The timelines: rows of projects or sessions on a linear time axis. Labels and axis stay in place.
function timelineView(name, { shape, picture, minute }) {
  const byProject = name === "timeline-projects";
  const rowHeight = byProject ? 40 : 24, axisHeight = 30, pad = 18, hour = 3600, day = 24 * hour;
  let rows, edges, from, labelWidth, length, perSecond;
  const place = (time) => labelWidth + pad + (time - from) * perSecond;

  function projectRows({ matching, projects }) {
    const found = new Map();
    const rowOf = (index) => {
      if (!found.has(index)) {
        const { name: label, active, warning, href } = projects[index];
        const row = { label, active, warning, href, depth: 0, sessions: [], blocks: [], start: Infinity, end: 0 };
        row.tip = () => [label, `Active: ${active} in all`, `${plural(row.sessions.length, "session")} shown`, warning];
        found.set(index, row);
      }
      return found.get(index);
    };
    const widen = (row, { start, end }) => start && Object.assign(row, { start: Math.min(row.start, start), end: Math.max(row.end, end) });
    for (const s of matching) {
      (s.lane = rowOf(s.project)).sessions.push(s);
      widen(s.lane, s);
      for (const block of s.blocks) {
        rowOf(block.project).blocks.push([s, block]);
        widen(rowOf(block.project), block);
      }
    }
    return [...found].sort(([a], [b]) => projects[b].size - projects[a].size).map(([, row]) => row);
  }

  function sessionRows({ families }) {
    const found = [];
    for (const family of families) {
      for (const stack = [[family.members[0], 0]]; stack.length;) {
        const [s, depth] = stack.pop();
        for (const child of s.children.toReversed()) stack.push([child, Math.min(depth + 1, 4)]);
        if (!s.matches) continue;
        const label = s.title || `${s.subagent ? "sub-agent" : s.label} ${shortID(s.index)}`;
        found.push((s.lane = { ...s, label, depth, sessions: [s], blocks: s.blocks.map((block) => [s, block]), start: s.start || Infinity }));
      }
    }
    return found;
  }

  function fitAxis(spanned) {
    const dated = spanned.filter((row) => row.end);
    from = dated.reduce((least, row) => Math.min(least, row.start), dated[0]?.start ?? 0);
    perSecond = length / dated.reduce((most, row) => Math.max(most, row.end - from), hour);
  }

  function layOut(selection, zoom, width) {
    rows = byProject ? projectRows(selection) : sessionRows(selection);
    rows.forEach((row, index) => { row.y = axisHeight + (index + 0.5) * rowHeight; });
    const shown = new Set(selection.matching);
    edges = selection.edges.filter((l) => l.time && shown.has(l.from) && shown.has(l.to) && l.from.lane !== l.to.lane);
    labelWidth = Math.min(250, Math.round(width * 0.4));
    length = (width - labelWidth - 2 * pad) * zoom;
    fitAxis(rows);
    return { width: Math.floor(labelWidth + 2 * pad + length), height: axisHeight + rows.length * rowHeight };
  }

  // ticks gives round times at least 80 pixels apart, with their labels.
  function* ticks(first, last) {
    const date = (time, parts) => new Date(time * 1000).toLocaleDateString("en-US", { timeZone: "UTC", ...parts });
    const step = [60, 300, 900, hour, 3 * hour, 6 * hour, day, 2 * day, 7 * day, 14 * day].find((s) => s * perSecond >= 80);
    if (step) {
      const monday = 4 * day;
      for (let time = Math.floor((first - monday) / step) * step + monday; time <= last; time += step) {
        yield [time, time % day ? minute(time).slice(11) : date(time, { day: "numeric", month: "short" })];
      }
      return;
    }
    const needed = 80 / (30 * day * perSecond), months = [1, 2, 3, 6].find((n) => n >= needed) ?? 12 * Math.ceil(needed / 12);
    const year = new Date(first * 1000).getUTCFullYear();
    for (let month = 0, time; (time = Date.UTC(year, month) / 1000) <= last; month += months) yield [time, date(time, { month: "short", year: "numeric" })];
  }

  function drawRow(row, plot, shows) {
    if (row.end) shape("line", { x1: place(row.start), x2: place(row.end), y1: row.y, y2: row.y, class: "span" }, plot);
    const thickness = byProject ? 16 : 12;
    for (const [s, { start, end }] of row.blocks) {
      if (!shows(start, end)) continue;
      const width = Math.max(3, (end - start) * perSecond);
      shape("rect", { x: place(start), y: row.y - thickness / 2, width, height: thickness, rx: 1.5, class: `block ${s.colour}`, tip: s.tip, href: s.href }, plot);
    }
    for (const s of row.sessions) {
      if (!s.start || !shows(s.start, s.start) || (byProject && s.subagent)) continue;
      const dot = byProject ? { cx: place(s.start) + 1.5, cy: row.y - 13, r: 1.5 } : { cx: place(s.start) - 5, cy: row.y, r: 2.5 };
      shape("circle", { ...dot, class: "start", tip: s.tip, href: s.href }, plot);
    }
  }

  function drawLabel(row, labels) {
    const group = shape("g", { tip: row.tip, href: row.href, class: row.gone ? "dim" : "" }, labels), room = labelWidth > 200 ? 78 : 6;
    const clipped = shape("svg", { y: row.y - 10, width: labelWidth - room, height: 20 }, group);
    shape("text", { x: 12 + row.depth * 12, y: 14, class: row.depth ? "" : "title" }, clipped, row.label);
    if (room > 6) shape("text", { x: labelWidth - 10, y: row.y + 4, "text-anchor": "end", class: "muted" }, group, `${row.warning ? "⚠ " : ""}${row.active}`);
  }

  function draw(port) {
    const visible = rows.slice(Math.floor(port.y / rowHeight), Math.ceil((port.y + port.height) / rowHeight));
    // On an axis of months a session would be a speck, so there it spans only the rows in view.
    if (!byProject) fitAxis(visible);
    const first = from + (port.x - pad) / perSecond, last = first + (port.width - labelWidth) / perSecond;
    const shows = (start, end) => end >= first && start <= last;
    const plot = shape("g", { transform: `translate(${-port.x} ${-port.y})` }, picture), marks = [...ticks(first, last)];
    for (const [time] of marks) shape("line", { x1: place(time), x2: place(time), y1: port.y, y2: port.y + port.height, class: "grid" }, plot);
    for (const l of edges) {
      const y1 = l.from.lane.y, y2 = l.to.lane.y, x = place(l.time);
      if (!shows(l.time, l.time) || Math.max(y1, y2) < port.y || Math.min(y1, y2) > port.y + port.height) continue;
      const group = shape("g", { class: l.style, tip: l.tip }, plot), bend = byProject ? 14 : -14;
      shape("path", { d: `M${x} ${y1}C${x + bend} ${y1} ${x + bend} ${y2} ${x} ${y2}` }, group);
    }
    for (const row of visible) drawRow(row, plot, shows);
    shape("rect", { width: labelWidth, height: port.height, class: "cover" }, picture);
    shape("line", { x1: labelWidth, x2: labelWidth, y2: port.height, class: "grid" }, picture);
    const labels = shape("g", { transform: `translate(0 ${-port.y})` }, picture);
    for (const row of visible) drawLabel(row, labels);
    shape("rect", { width: port.width, height: axisHeight, class: "cover" }, picture);
    shape("line", { x2: port.width, y1: axisHeight, y2: axisHeight, class: "grid" }, picture);
    shape("text", { x: 12, y: 19, class: "muted" }, picture, `From ${minute(Math.max(first, from)).slice(0, 10)}`);
    for (const [time, label] of marks) {
      const x = place(time) - port.x;
      if (x > labelWidth && x < port.width - 26) shape("text", { x, y: 19, "text-anchor": "middle", class: "muted" }, picture, label);
    }
  }

  function anchor(stage, x) {
    const share = (stage.scrollLeft + x - labelWidth - pad) / length;
    return () => { stage.scrollLeft = share * length + labelWidth + pad - x; };
  }

  return { layOut, draw, anchor, legend: [["span", "first to last row"], ["start", "start"]], minZoom: 1, maxZoom: 4096, zoomStep: 2 };
}
