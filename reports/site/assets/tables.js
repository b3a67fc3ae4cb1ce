// Sorting, searching and copying, for the tables, lists and commands that are written into a page.

// sortButton is a column's heading. sort gets whether to put the largest first.
function sortButton(heading, sort) {
  const button = html("button", { type: "button" }, [...heading.childNodes]);
  button.onclick = () => {
    const order = heading.getAttribute("aria-sort");
    const isDescending = order ? order === "ascending" : heading.classList.contains("number");
    for (const other of heading.parentNode.children) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", isDescending ? "descending" : "ascending");
    sort(isDescending);
  };
  heading.append(button);
}

const textOrder = new Intl.Collator("en", { numeric: true });
const compareValues = (a, b) => (typeof a === "string" ? textOrder.compare(a, b) : a - b);

function makeSortable(table) {
  const body = table.tBodies[0];
  for (const heading of table.tHead.rows[0].cells) {
    const valueOf = (row) => {
      const cell = row.cells[heading.cellIndex];
      if (!heading.classList.contains("number")) return cell.textContent;
      return Number(cell.querySelector("data")?.value ?? cell.dataset.exact) || 0;
    };
    sortButton(heading, (isDescending) => {
      const sign = isDescending ? -1 : 1;
      for (const row of [...body.rows].sort((a, b) => sign * compareValues(valueOf(a), valueOf(b)))) body.append(row);
    });
  }
}

function makeSearchable(written, items) {
  const longList = 10;
  if (items.length <= longList) return;
  const input = html("input", { type: "search", placeholder: "Search", "aria-label": "Search the list" });
  input.oninput = () => {
    const words = searchWords(input.value);
    for (const item of items) item.hidden = !hasWords(item.textContent, words);
  };
  written.closest(".card").querySelector("header").append(input);
}

for (const table of document.querySelectorAll("table.written")) {
  makeSortable(table);
  makeSearchable(table, table.tBodies[0].rows);
}
for (const items of document.querySelectorAll("ul.written")) makeSearchable(items, items.children);
document.querySelectorAll(".command").forEach(withCopyButton);
