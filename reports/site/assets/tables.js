// What a script adds to pages that are whole without it: filters for long tables, and copy buttons.
(() => {
  for (const table of document.querySelectorAll("table.long")) {
    const input = Object.assign(document.createElement("input"), { type: "search", placeholder: "Filter", ariaLabel: "Filter the table" });
    table.parentNode.before(input);
    input.oninput = () => {
      const wanted = input.value.toLowerCase();
      for (const row of table.tBodies[0].rows) row.hidden = !row.textContent.toLowerCase().includes(wanted);
    };
  }
  for (const code of document.querySelectorAll(".command code")) {
    const button = Object.assign(document.createElement("button"), { textContent: "Copy" });
    code.after(button);
    button.onclick = async () => {
      getSelection().selectAllChildren(code);
      try {
        await navigator.clipboard.writeText(code.textContent);
        button.textContent = "Copied";
      } catch {
        button.textContent = "Selected";
      }
    };
  }
})();
