// A list that can be sorted and searched, and that shows more on request until it has shown all.
//
// A column has a name, a title, cell(row) and value(row), by which it sorts. It may be a number, and optional,
// which a phone leaves out. A row leads where the first link in it does.

const ROWS_PER_REQUEST = 100;

function measureColumn(name, isOptional = false) {
  const { title, exact } = MEASURES[name];
  return { name, title, isNumber: true, isOptional, value: (sum) => exact(sum) ?? -1, cell: (sum) => figure(name, sum) };
}

function numberColumn(name, title, text, isOptional = false) {
  const cell = (row) => (row[name] ? exactly(name, row[name], text(row[name])) : html("span", { class: "absent" }, "–"));
  return { name, title, isNumber: true, isOptional, value: (row) => row[name], cell };
}

function meterColumn(rows, valueOf, colourOf = () => "") {
  const largest = largestOf(rows, valueOf);
  return { name: "meter", title: "", isOptional: true, cell: (row) => meter(valueOf(row), largest, colourOf(row)) };
}

const columnClass = (column) => [column.isNumber && "number", column.isOptional && "optional", `of-${column.name}`].filter(Boolean).join(" ");

function followRow(event) {
  const isForRow = !event.target.closest("a, button, .warning") && getSelection().isCollapsed;
  if (isForRow) event.target.closest("tr").querySelector("a")?.click();
}

// listCard returns a card with a list. sort names the column to begin with, after a minus sign for the
// largest first. The one list of a page sets inAddress, and keeps its order and search there.
function listCard({ size, title, subtitle, rows, columns, sort, textOf, firstRows, inAddress, footer }) {
  const asked = inAddress ? parameters() : new URLSearchParams();
  const columnOf = (order) => columns.find((column) => column.value && column.name === order?.replace(/^-/, ""));
  let order = columnOf(asked.get("sort")) ? asked.get("sort") : sort;
  let limit = firstRows;

  const search = html("input", { type: "search", placeholder: "Search", "aria-label": `Search: ${title}`, value: asked.get("q") });
  const body = html("tbody", { onclick: followRow });
  const more = html("button", { type: "button", class: "more" });
  const status = html("output");

  function draw() {
    const words = searchWords(search.value);
    const { value } = columnOf(order);
    const sign = order.startsWith("-") ? -1 : 1;
    const found = rows.filter((row) => !words.length || hasWords(textOf(row), words)).map((row) => ({ row, value: value(row) }));
    found.sort((a, b) => sign * compareValues(a.value, b.value));
    const drawRow = ({ row }) => html("tr", {}, columns.map((column) => html("td", { class: columnClass(column) }, column.cell(row))));
    body.replaceChildren();
    fill(body, {}, found.slice(0, limit).map(drawRow));
    const left = found.length - limit;
    more.hidden = left <= 0;
    more.textContent = left > ROWS_PER_REQUEST ? `Show ${ROWS_PER_REQUEST} more` : `Show all ${count(found.length)}`;
    status.value = left > ROWS_PER_REQUEST ? `${count(limit)} of ${count(found.length)}` : "";
    if (!found.length) status.value = "Nothing has these words.";
  }

  function drawHeading(column) {
    const heading = html("th", { scope: "col", class: columnClass(column) }, column.title);
    if (!column.value) return heading;
    if (column === columnOf(order)) heading.ariaSort = order.startsWith("-") ? "descending" : "ascending";
    sortButton(heading, (isDescending) => {
      order = (isDescending ? "-" : "") + column.name;
      if (inAddress) remember({ sort: order });
      draw();
    });
    return heading;
  }

  search.oninput = () => {
    if (inAddress) remember({ q: search.value || null });
    draw();
  };
  more.onclick = () => {
    limit += ROWS_PER_REQUEST;
    draw();
  };
  draw();
  const table = html("table", { class: "list" }, html("thead", {}, html("tr", {}, columns.map(drawHeading))), body);
  const control = (inAddress || rows.length > firstRows) && search;
  return card({ size, title, subtitle, control },
    html("div", { class: "scroll" }, table), html("div", { class: "below" }, more, status, footer));
}
