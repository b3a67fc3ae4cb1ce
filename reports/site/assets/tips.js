// Details on hover, on focus and by keyboard, for whatever has a data-tip. They are only ever set as text.

const tips = (() => {
  const box = document.body.appendChild(html("div", { id: "tip", hidden: true, role: "status" }));
  let current = null;

  function hide() {
    current?.classList.remove("current");
    current = null;
    box.hidden = true;
  }

  function show(target, point) {
    hide();
    if (!target) return;
    current = target;
    target.classList.add("current");
    const lines = target.tip?.() ?? target.dataset.tip.split("\n");
    box.replaceChildren(...lines.filter(Boolean).map((line) => html("div", {}, line)));
    box.hidden = false;
    const { left, bottom } = target.getBoundingClientRect();
    const [x, y] = point ?? [left, bottom];
    const fitsBelow = y + box.offsetHeight + 24 <= innerHeight;
    box.style.left = `${Math.max(8, Math.min(x + 12, document.documentElement.clientWidth - box.offsetWidth - 8))}px`;
    box.style.top = `${fitsBelow ? y + 14 : Math.max(8, y - box.offsetHeight - 24)}px`;
  }

  // step goes through the marks of a chart. Enter follows the link of the one that is shown.
  function step(event) {
    if (event.ctrlKey || event.metaKey || !event.target.matches(".chart, .stage")) return;
    const href = current?.getAttribute("href");
    if (event.key === "Enter" && href) location.href = href;
    // The arrows scroll a graph, so there only the letters step.
    const arrows = event.target.matches(".chart") ? { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 } : {};
    const direction = { n: 1, p: -1, ...arrows }[event.key];
    if (!direction) return;
    event.preventDefault();
    const marks = [...event.target.querySelectorAll("[data-tip]")];
    const at = marks.indexOf(current);
    show(marks.at(at < 0 ? Math.min(direction, 0) : (at + direction) % marks.length));
  }

  const markOf = (event) => event.target.closest?.("[data-tip]");
  for (const type of ["pointermove", "pointerdown"]) {
    addEventListener(type, (event) => show(markOf(event), [event.clientX, event.clientY]));
  }
  addEventListener("focusin", (event) => markOf(event) && show(markOf(event)));
  addEventListener("focusout", hide);
  // After scrolling, the pointer is on something else.
  addEventListener("scroll", hide, { capture: true });
  addEventListener("keydown", (event) => (event.key === "Escape" ? hide() : step(event)));
  return { hide };
})();
