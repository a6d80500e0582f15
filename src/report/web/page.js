// Lays out the blocks that Page wrote. Text only ever enters the page as text nodes.

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function formatNumber(value, figures = 4) {
  if (value === null || !Number.isFinite(value)) return "";
  const size = Math.abs(value);
  if (size !== 0 && (size < 1e-3 || size >= 1e10)) {
    return value.toExponential(Math.min(2, figures - 1)).replace(/\.?0*e\+?/, "e");
  }
  const whole = size >= 1000 && figures > 3;
  const digits = whole ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: figures };
  return (value + 0).toLocaleString("en-US", digits);
}

function extent(values) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value !== null) [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  return [low, high];
}

function dropDown(name, options, onchange) {
  const select = element("select", { name, onchange });
  for (const option of options) select.append(element("option", { value: option }, option));
  return element("label", {}, name, select);
}

function drawTable(block, figure) {
  const numeric = block.header.map((_, c) => block.rows.some(row => typeof row[c] === "number"));
  const className = c => (numeric[c] ? "number" : "");
  const body = element("tbody");
  const fill = () => {
    body.replaceChildren();
    for (const row of block.rows) {
      const texts = row.map(cell => (typeof cell === "string" ? cell : formatNumber(cell)));
      const cells = texts.map((text, c) => element("td", { className: className(c) }, text));
      body.append(element("tr", {}, ...cells));
    }
  };
  const sortBy = c => {
    const sign = headings[c].ariaSort === "descending" ? 1 : -1;
    for (const heading of headings) heading.ariaSort = null;
    headings[c].ariaSort = sign > 0 ? "ascending" : "descending";
    const missing = cell => numeric[c] && typeof cell !== "number";
    const order = (a, b) =>
      numeric[c] ? a - b : String(a).localeCompare(String(b), "en", { numeric: true });
    block.rows.sort((a, b) => missing(a[c]) - missing(b[c]) || sign * order(a[c], b[c]));
    fill();
  };
  const headings = block.header.map((name, c) =>
    element("th", { className: className(c) }, element("button", { onclick: () => sortBy(c) }, name)));
  fill();
  const head = element("thead", {}, element("tr", {}, ...headings));
  figure.append(element("div", { className: "scroll" }, element("table", {}, head, body)));
}

function drawMatrix(block, figure) {
  const top = block.shares ? 1 : extent(block.values)[1] || 1;
  const label = value => (block.shares ? (100 * value).toFixed(0) : formatNumber(value, 3));
  const cell = (row, column, value) => {
    if (value === null) return element("td", { title: `${row} to ${column}: undefined` }, "–");
    const exact = block.shares ? `${formatNumber(100 * value)}%` : formatNumber(value);
    const node = element("td", { title: `${row} to ${column}: ${exact}` }, label(value));
    node.style.background = cssColour(rampColour(ramps.blues, value / top));
    node.style.color = value / top > 0.55 ? "#fff" : value / top < 0.005 ? "#8a97a3" : "";
    return node;
  };
  const rows = block.rows.map((row, r) =>
    element("tr", {}, element("th", {}, row),
      ...block.columns.map((name, c) => cell(row, name, block.values[r * block.columns.length + c]))));
  const head = element("tr", {}, element("th"), ...block.columns.map(name => element("th", {}, name)));
  const className = block.columns.length > 9 ? "matrix crowded" : "matrix";
  const table = element("table", { className }, element("thead", {}, head), element("tbody", {}, ...rows));
  table.style.setProperty("--tallest", `${30 + 80 * rows.length}px`);
  const scale = rampLegend(ramps.blues, share => (block.shares ? `${100 * share}%` : label(share * top)));
  figure.append(element("div", { className: "scroll" }, table),
    element("div", { className: "legend" }, scale));
}

const painters = {
  chart: drawChart, table: drawTable, matrix: drawMatrix, wellMap: drawWellMap, cellMap: drawCellMap,
};
const chosen = new Map();
const placed = [];

// Figures are drawn when they are first shown.
function showChosen() {
  for (const select of document.querySelectorAll("section > .controls select")) {
    select.value = chosen.get(select.name);
  }
  for (const { block, node } of placed) {
    node.hidden = block.when.some(([control, option]) => chosen.get(control) !== option);
  }
  for (const item of placed) {
    const { block, node } = item;
    if (node.hidden || item.drawn || block.kind === "text") continue;
    item.drawn = true;
    if (block.title) node.append(element("h3", {}, block.title));
    painters[block.kind](block, node);
    if (block.caption) node.append(element("figcaption", {}, block.caption));
  }
}

function layOutSection({ title, text, blocks }, id) {
  const options = new Map();
  const figures = element("div", { className: "figures" });
  for (const block of blocks) {
    for (const [control, option] of block.when) {
      options.set(control, (options.get(control) ?? new Set()).add(option));
      if (!chosen.has(control)) chosen.set(control, option);
    }
    const className = block.kind === "table" ? "wide" : "";
    const node = block.kind === "text" ? element("p", {}, block.text) : element("figure", { className });
    node.dataset.kind = block.kind;
    figures.append(node);
    placed.push({ block, node });
  }
  const choose = ({ target }) => {
    chosen.set(target.name, target.value);
    showChosen();
  };
  const lists = [...options].map(([control, names]) => dropDown(control, names, choose));
  return element("section", { id }, element("h2", {}, title), element("p", { hidden: !text }, text),
    element("div", { className: "controls" }, ...lists), figures);
}

function layOut(blocks) {
  const ofKind = kind => blocks.filter(block => block.kind === kind);
  const [{ title, text: subtitle }] = ofKind("title");
  document.title = title;
  const headlines = ofKind("headline").map(block =>
    element("div", {}, element("dt", {}, block.title), element("dd", {}, block.text)));
  const header = element("header", {}, element("h1", {}, title),
    element("p", { className: "subtitle" }, subtitle),
    ...ofKind("summary").map(block => element("p", {}, block.text)),
    element("dl", { className: "headlines" }, ...headlines));

  const sections = [];
  for (const block of blocks) {
    if (block.kind === "section") sections.push({ ...block, blocks: [] });
    if (block.kind !== "text" && !(block.kind in painters)) continue;
    if (!sections.length) sections.push({ title: "Results", text: "", blocks: [] });
    sections.at(-1).blocks.push(block);
  }
  const links = sections.map((section, n) => element("a", { href: `#section${n}` }, section.title));
  document.body.append(header, element("nav", { hidden: links.length < 2 }, ...links),
    ...sections.map((section, n) => layOutSection(section, `section${n}`)),
    element("footer", {}, ofKind("footer")[0].text));
  showChosen();
}

layOut(JSON.parse(document.getElementById("blocks").textContent));
