// Bar charts and heat maps. Horizontal positions are in percent, so that a chart fits any width while
// its text keeps its size. Each mark has a tip, and is a link.

const COLOURS = 10;
const colour = (rank) => `c${rank % COLOURS}`;

const chart = (title, height, ...content) => svg("svg", { class: "chart", height, tabindex: 0, role: "img", "aria-label": title }, content);
const mark = ({ href, tip }, ...shapes) => svg("a", { href, tip, tabindex: -1 }, shapes);

const axisNumbers = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const tick = (value) => axisNumbers.format(value);

// roundStep returns the smallest of 1, 2 and 5 times a power of ten that is at least a value.
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return [1, 2, 5, 10].map((factor) => factor * power).find((step) => step >= least);
}

// valueAxis returns the grid of a chart, the height of its baseline, and the y of a value.
function valueAxis({ height, largest, label, leastStep = 0.01 }) {
  const topMargin = 8;
  const labelHeight = 20;
  const leastGap = 42;
  const baseline = height - labelHeight;
  const step = roundStep(Math.max(largest / Math.floor(height / leastGap), leastStep));
  const steps = Math.max(Math.ceil(largest / step), 1);
  const yOf = (value) => baseline - (value * (baseline - topMargin)) / (steps * step);
  const grid = Array.from({ length: steps + 1 }, (_, i) => [
    svg("line", { class: "grid", x2: "100%", y1: yOf(i * step), y2: yOf(i * step) }),
    svg("text", { x: -8, y: yOf(i * step) + 4, "text-anchor": "end" }, label(i * step)),
  ]);
  return { grid, baseline, yOf };
}

// barChart draws bars, each with a label, href, tip and segments of a colour and a value.
function barChart({ title, height, bars, label, leastStep }) {
  const barShare = 0.72;
  const heightOf = (bar) => sumOf(bar.segments, (segment) => segment.value);
  const { grid, baseline, yOf } = valueAxis({ height, largest: largestOf(bars, heightOf), label, leastStep });
  const slot = 100 / bars.length;

  function drawBar(bar, i) {
    let stacked = 0;
    const segments = bar.segments.filter((segment) => segment.value > 0).map((segment) => {
      stacked += segment.value;
      return svg("rect", {
        class: segment.colour,
        x: `${(i + (1 - barShare) / 2) * slot}%`,
        y: yOf(stacked),
        width: `${slot * barShare}%`,
        height: baseline - yOf(segment.value),
      });
    });
    const target = svg("rect", { class: "hit", x: `${i * slot}%`, width: `${slot}%`, height: baseline });
    return [
      bar.label && svg("text", { x: `${(i + 0.5) * slot}%`, y: height - 4, "text-anchor": "middle" }, bar.label),
      bar.tip && mark(bar, target, segments),
    ];
  }
  return html("div", { class: "plot" }, chart(title, height, grid, bars.map(drawBar)));
}

const legend = (entries, kind = "") =>
  html("ul", { class: `legend ${kind}` }, entries.map(({ colour, text, href }) =>
    html("li", {}, html("i", { class: colour }), href ? link(href, text) : text)));

// newShades divides some durations at their quartiles, as far as those read differently.
function newShades(durations) {
  const sorted = durations.filter(Boolean).sort((a, b) => a - b);
  const quartiles = sorted.length ? [0, 1, 2, 3].map((i) => sorted[Math.floor((sorted.length * i) / 4)]) : [];
  const limits = quartiles.filter((limit, i) => i === 0 || duration(limit) !== duration(quartiles[i - 1]));
  // With fewer than four shades, the darkest are used.
  const shadeAt = (i) => `h${i + 5 - limits.length}`;
  const textAt = (i) => (i === 0 && limits.length > 1 ? `Under ${duration(limits[1])}` : `${duration(limits[i])}+`);
  return {
    of: (value) => (value ? shadeAt(Math.max(0, limits.findLastIndex((limit) => value >= limit))) : "h0"),
    legend: legend(limits.map((_, i) => ({ colour: shadeAt(i), text: textAt(i) })), "scale"),
  };
}

// heatMap draws a row for each weekday. cell returns a shade, href and tip, or nothing for a gap.
function heatMap({ title, columns, heading, cell }) {
  const rowHeight = 19;
  const top = 18;
  const slot = 100 / columns;
  const yOf = (weekday) => top + weekday * rowHeight;
  const names = [0, 2, 4, 6].map((weekday) => svg("text", { x: -30, y: yOf(weekday) + 12 }, WEEKDAYS[weekday]));
  const drawColumn = (_, column) => [
    heading(column) && svg("text", { x: `${column * slot}%`, y: 10 }, heading(column)),
    WEEKDAYS.map((_, weekday) => {
      const shown = cell(column, weekday);
      const box = { x: `${column * slot}%`, y: yOf(weekday), width: `${slot * 0.85}%`, height: rowHeight - 3, rx: 3 };
      return shown && mark(shown, svg("rect", { class: shown.shade, ...box }));
    }),
  ];
  const drawn = chart(title, yOf(7), names, Array.from({ length: columns }, drawColumn));
  return html("div", { class: "scroll latest" }, html("div", { class: columns > 30 ? "heat year" : "heat" }, drawn));
}
