// Elements. People's text only ever becomes a text node or the value of an attribute.

// fill gives an element attributes and children, and skips those that are false or missing. An attribute
// that begins with "on" is a listener, and "tip" is a function that returns the lines shown on hover.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value == null) continue;
    if (name === "tip") Object.assign(element, { tip: value }).dataset.tip = "";
    else if (name.startsWith("on")) element[name] = value;
    else element.setAttribute(name, value === true ? "" : value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const note = (...content) => html("p", { class: "note" }, content);
const empty = (...content) => html("p", { class: "empty" }, content);
const badge = (tone, text) => html("span", { class: `badge ${tone}` }, text);
const link = (href, ...content) => html("a", { href }, content);
const titled = (title, detail) => [title, detail && html("small", {}, detail)];
const command = (line) => withCopyButton(html("div", { class: "command" }, html("code", {}, line)));

function meter(part, whole, colour = "") {
  const width = whole ? (100 * part) / whole : 0;
  return html("span", { class: `meter ${colour}` }, html("i", { style: `width:${width}%` }));
}

// card is a titled box. Its size is "", "half" or "third", and its control stands beside the title.
function card({ size = "", title, subtitle, control }, ...body) {
  const heading = html("div", {}, html("h2", {}, title), html("p", {}, subtitle));
  return html("section", { class: `card ${size}`, "aria-label": title }, html("header", {}, heading, control), body);
}

const cards = (...all) => html("div", { class: "cards" }, all);

// keyNumbers heads a card with pairs of a title and a value.
function keyNumbers(...pairs) {
  const shown = pairs.map(([title, value]) => html("div", {}, html("dt", {}, title), html("dd", { class: "value" }, value)));
  return html("dl", { class: "facts" }, shown);
}

function withCopyButton(box) {
  const resetAfter = 1500;
  const code = box.querySelector("code");
  const button = html("button", { type: "button" }, "Copy");
  button.onclick = async () => {
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected";
    }
    setTimeout(() => { button.textContent = "Copy"; }, resetAfter);
  };
  box.append(button);
  return box;
}

const searchWords = (text) => text.toLowerCase().split(/\s+/).filter(Boolean);

function hasWords(text, words) {
  const lowered = text.toLowerCase();
  return words.every((word) => lowered.includes(word));
}
