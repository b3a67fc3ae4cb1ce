"use strict";
// Details on hover, on focus and by keyboard, for whatever has a data-tip. They are only ever set as text.
(() => {
  const box = document.body.appendChild(Object.assign(document.createElement("div"), { id: "tip", hidden: true }));
  box.setAttribute("role", "status");
  let current = null;

  function show(target, point) {
    current?.classList.remove("current");
    current = target;
    box.hidden = !target;
    if (!target) return;
    target.classList.add("current");
    const lines = (target.tip?.() ?? target.dataset.tip).split("\n");
    box.replaceChildren(...lines.map((line) => Object.assign(document.createElement("div"), { textContent: line })));
    const { left, bottom } = target.getBoundingClientRect();
    const [x, y] = point ?? [left, bottom];
    box.style.left = `${Math.max(8, Math.min(x + 12, document.documentElement.clientWidth - box.offsetWidth - 8))}px`;
    box.style.top = `${y + box.offsetHeight + 24 > innerHeight ? Math.max(8, y - box.offsetHeight - 24) : y + 14}px`;
  }

  const tipOf = (event) => event.target.closest?.("[data-tip]");
  for (const type of ["pointermove", "pointerdown"]) addEventListener(type, (event) => show(tipOf(event), [event.clientX, event.clientY]));
  addEventListener("focusin", (event) => tipOf(event) && show(tipOf(event)));
  addEventListener("focusout", () => show(null));
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") show(null);
    // The arrows scroll a graph, so there only the letters step.
    const arrows = event.target.matches(".chart") ? { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 } : {};
    const step = { n: 1, p: -1, ...arrows }[event.key];
    if (!step || event.ctrlKey || event.metaKey || !event.target.matches(".chart, .stage")) return;
    event.preventDefault();
    const marks = [...event.target.querySelectorAll("[data-tip]")], at = marks.indexOf(current);
    show(marks.at(at < 0 ? Math.min(step, 0) : (at + step) % marks.length));
  });
})();
