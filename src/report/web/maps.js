// Colour scales, cell maps and well maps.

// Both ramps change steadily in lightness, so they read without colour vision too.
const ramps = {
  viridis: ["#440154", "#472d7b", "#3b528b", "#2c728e", "#21918c", "#28ae80", "#5ec962", "#addc30", "#fde725"],
  blues: ["#f7fbff", "#c6dbef", "#6baed6", "#2171b5", "#08306b"],
};
const gapColour = "#d3d8dd";
const gapCode = 255;
const frameWidth = 570;

const channels = hex => [1, 3, 5].map(at => parseInt(hex.slice(at, at + 2), 16));
const cssColour = rgb => `rgb(${rgb.join()})`;
const swatch = background => element("i", { style: `background:${background}` });

// The palette, then the palette paler, then darker.
function categoryColour(n) {
  const shade = [value => value, value => (value + 255) >> 1, value => value >> 1];
  return channels(palette[n % palette.length]).map(shade[Math.floor(n / palette.length) % 3]);
}

function rampColour(ramp, share) {
  const place = Math.min(Math.max(share || 0, 0), 1) * (ramp.length - 1);
  const n = Math.min(Math.floor(place), ramp.length - 2);
  const [a, b] = [channels(ramp[n]), channels(ramp[n + 1])];
  return a.map((value, c) => Math.round(value + (place - n) * (b[c] - value)));
}

function rampLegend(ramp, label) {
  return element("span", { className: "ramp" }, swatch(`linear-gradient(to right, ${ramp.join()})`),
    ...[0, 0.5, 1].map(share => element("span", {}, label(share))));
}

function decode(text) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; ++i) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

// A geometry offers views. A view's `slice(n)` is a raster of cell numbers (-1 for none), with its
// height over its width, a name for each pixel, and a place within 0 to 1 for each point of a well.
function boxViews({ size, stride, aspect, active }) {
  const kept = size.map((count, axis) => Math.ceil(count / stride[axis]));
  const bits = decode(active);
  const numbers = new Int32Array(kept[0] * kept[1] * kept[2]).fill(-1);
  const [first, last] = [[...kept], [0, 0, 0]];
  for (let place = 0, count = 0; place < numbers.length; ++place) {
    if (!((bits[place >> 3] >> (place & 7)) & 1)) continue;
    numbers[place] = count++;
    const row = Math.floor(place / kept[0]);
    [place % kept[0], row % kept[1], Math.floor(row / kept[1])].forEach((at, axis) => {
      [first[axis], last[axis]] = [Math.min(first[axis], at), Math.max(last[axis], at)];
    });
  }
  const span = first.map((at, axis) => Math.max(last[axis] - at + 1, 1));
  const length = span.map((count, axis) => count * stride[axis] * (axis === 1 ? aspect : 1));

  // Axis u runs to the right, v downwards or upwards, and w from slice to slice.
  const view = (name, u, v, w, upwards = false) => ({
    name,
    count: span[w],
    axes: `${"IJK"[u]} →  ${"IJK"[v]} ${upwards ? "↑" : "↓"}`,
    label: n => `${"IJK"[w]} = ${(first[w] + n) * stride[w] + 1}`,
    slice(n) {
      const [width, height] = [span[u], span[v]];
      const ijk = pixel => {
        const row = Math.floor(pixel / width);
        const offset = { [u]: pixel % width, [v]: upwards ? height - 1 - row : row, [w]: n };
        return first.map((at, axis) => at + offset[axis]);
      };
      const cells = Int32Array.from({ length: width * height }, (_, pixel) => {
        const [i, j, k] = ijk(pixel);
        return numbers[i + kept[0] * (j + kept[1] * k)] ?? -1;
      });
      const share = (point, axis) => ((point[axis] + 0.5) / stride[axis] - first[axis]) / span[axis];
      return {
        width, height, cells,
        shape: w === 2 ? Math.max(length[v] / length[u], 0.08) : 0.5,
        name: pixel => `Cell (${ijk(pixel).map((at, axis) => at * stride[axis] + 1).join(", ")})`,
        holds: point => w === 2 || Math.floor(point[w] / stride[w]) === first[w] + n,
        place: point => [share(point, u), upwards ? 1 - share(point, v) : share(point, v)],
      };
    },
  });
  const plan = length[1] > 1.3 * length[0] ? view("Layers", 1, 0, 2) : view("Layers", 0, 1, 2, true);
  const views = [plan, view("Sections along I", 0, 2, 1), view("Sections along J", 1, 2, 0)];
  if (size[2] === 1) return [plan];
  return size[1] === 1 ? [views[1]] : size[0] === 1 ? [views[2]] : views;
}

function meshViews({ centres, stride }) {
  const xy = new Float32Array(decode(centres).buffer);
  const [[left, right], [bottom, top]] = [0, 1].map(axis => extent(xy.filter((_, i) => i % 2 === axis)));
  const spacing = Math.max(right - left, top - bottom) / Math.sqrt(xy.length / 2) || 1;
  const [spanX, spanY] = [right - left + spacing / 2, top - bottom + spacing / 2];
  const perUnit = 640 / Math.max(spanX, spanY) || 1;
  const [width, height] = [spanX, spanY].map(span => Math.max(1, Math.ceil(span * perUnit) || 1));
  const place = ([x, y]) => [(x - left + spacing / 4) / spanX, (top - y + spacing / 4) / spanY];

  // Each centre claims the pixels within reach that are nearer to it than to any other.
  const cells = new Int32Array(width * height).fill(-1);
  const reach = Math.ceil(2.5 * spacing * perUnit);
  const nearest = new Float32Array(width * height).fill(reach * reach);
  for (let cell = 0; cell < xy.length / 2; ++cell) {
    const [u, v] = place([xy[2 * cell], xy[2 * cell + 1]]);
    const [x, y] = [Math.floor(u * width), Math.floor(v * height)];
    for (let row = Math.max(0, y - reach); row < Math.min(height, y + reach); ++row) {
      for (let column = Math.max(0, x - reach); column < Math.min(width, x + reach); ++column) {
        const distance = (column + 0.5 - u * width) ** 2 + (row + 0.5 - v * height) ** 2;
        if (distance >= nearest[row * width + column]) continue;
        nearest[row * width + column] = distance;
        cells[row * width + column] = cell;
      }
    }
  }
  const name = pixel => `Cell ${cells[pixel] * stride[0] + 1}`;
  const slice = { width, height, cells, shape: height / width, name, place, holds: () => true };
  return [{ name: "Plan", count: 1, axes: "x →  y ↑", label: () => "", slice: () => slice }];
}

const valueOf = (frame, code) => frame.low + (code * (frame.high - frame.low)) / (gapCode - 1);

// The range of a frame's values, without a share `tail` of the cells at each end.
function rangeOf(frame, tail) {
  const counts = new Uint32Array(gapCode + 1);
  for (const code of frame.bytes) ++counts[code];
  const total = frame.bytes.length - counts[gapCode];
  let below = 0;
  const kept = [...counts.keys()].filter(code => {
    below += counts[code];
    return code < gapCode && below > tail * total && below - counts[code] < (1 - tail) * total;
  });
  return kept.map(code => valueOf(frame, code));
}

// The colour and the words for each code of a frame. All dates of a field share one scale, and a
// logarithmic one leaves out its far ends.
function colouring(field, frames, frame) {
  const [low, high] = (field.range ??= extent(frames.flatMap(each => rangeOf(each, field.log ? 0.01 : 0))));
  const scaled = code => valueOf(frame, code);
  const words = value => formatNumber(field.log ? 2 ** value : value, 3);
  const label = share => (field.log ? ["≤ ", "", "≥ "][2 * share] : "") + words(low + share * (high - low));
  const categorical = field.categories.length > 0;
  const colours = Array.from({ length: gapCode }, (_, code) =>
    categorical ? categoryColour(code)
      : rampColour(ramps.viridis, (high - scaled(code)) / (high - low)));
  const legend = categorical
    ? field.categories.slice(0, 36).map((name, n) => element("span", {}, swatch(cssColour(colours[n])), name))
    : [rampLegend([...ramps.viridis].reverse(), label)];
  if (frame.bytes.includes(gapCode)) legend.push(element("span", {}, swatch(gapColour), field.gap));
  return {
    legend,
    colours: [...colours, channels(gapColour)],
    describe: code => (code === gapCode ? field.gap : categorical ? field.categories[code] : words(scaled(code))),
  };
}

function paintWells(ctx, wells, slice, [left, top, width, height]) {
  Object.assign(ctx, { font: "600 12px system-ui, sans-serif", lineJoin: "round" });
  const labels = [];
  for (const { name, injector, path } of wells) {
    const points = path.filter(slice.holds).map(slice.place).map(([u, v]) => [left + u * width, top + v * height]);
    if (!points.length) continue;
    const [x, y] = points[0];
    ctx.beginPath();
    for (const point of points) ctx.lineTo(...point);
    Object.assign(ctx, { strokeStyle: "#fff", lineWidth: 2 }).stroke();
    ctx.beginPath();
    if (injector) for (const [dx, dy] of [[-6, -5], [6, -5], [0, 6]]) ctx.lineTo(x + dx, y + dy);
    else ctx.arc(x, y, 5, 0, 2 * Math.PI);
    ctx.closePath();
    Object.assign(ctx, { fillStyle: injector ? "#fff" : "#1c2733" }).fill();
    Object.assign(ctx, { strokeStyle: injector ? "#1c2733" : "#fff", lineWidth: 1.5 }).stroke();
    const room = ctx.measureText(name).width;
    const start = x + 9 + room > frameWidth ? x - 9 - room : x + 9;
    if (labels.some(([x0, x1, y0]) => start < x1 && x0 < start + room && Math.abs(y - y0) < 13)) continue;
    labels.push([start, start + room, y, name]);
  }
  Object.assign(ctx, { strokeStyle: "#fff", lineWidth: 3, fillStyle: "#1c2733" });
  for (const [x, , y, name] of labels) {
    ctx.strokeText(name, x, y + 4);
    ctx.fillText(name, x, y + 4);
  }
}

// Returns the rectangle that the slice fills, in a picture `frameWidth` wide.
function paintSlice(canvas, slice, codes, colours, wells) {
  const image = new ImageData(slice.width, slice.height);
  slice.cells.forEach((cell, pixel) => {
    if (cell < 0) return;
    image.data.set(colours[codes[cell]], 4 * pixel);
    image.data[4 * pixel + 3] = 255;
  });
  const raster = element("canvas", { width: slice.width, height: slice.height });
  raster.getContext("2d").putImageData(image, 0, 0);

  const width = Math.min(frameWidth - 16, 440 / slice.shape);
  const box = [(frameWidth - width) / 2, 8, width, width * slice.shape];
  Object.assign(canvas, { width: 2 * frameWidth, height: 2 * (box[3] + 16) });
  const ctx = Object.assign(canvas.getContext("2d"), { imageSmoothingEnabled: false });
  ctx.scale(2, 2);
  ctx.drawImage(raster, ...box);
  paintWells(ctx, wells, slice, box);
  return box;
}

function slider(name, oninput) {
  const [input, output] = [element("input", { type: "range", name, min: 0, oninput }), element("output")];
  const label = element("label", {}, name, input, output);
  // Sets the number of positions and returns the one it stands at, at first `start`.
  const read = (count, describe, start) => {
    const fresh = !input.max;
    input.max = count - 1;
    if (fresh) input.value = start;
    input.hidden = count < 2;
    output.value = describe(input.valueAsNumber);
    label.hidden = !output.value;
    return input.valueAsNumber;
  };
  return { label, read };
}

function drawCellMap(block, figure) {
  if (!block.frames.length) return;
  const views = block.size[0] ? boxViews(block) : meshViews(block);
  const canvas = element("canvas", { className: "map", role: "img", ariaLabel: block.title });
  const [legend, readout] = ["legend", "readout"].map(className => element("div", { className }));
  const fieldList = dropDown("Field", block.fields.map(field => field.name), paint);
  const viewList = Object.assign(dropDown("View", views.map(view => view.name), paint), { hidden: views.length < 2 });
  const [date, layer] = [slider("Date", paint), slider("Slice", paint)];
  const controls = element("div", { className: "controls" }, fieldList, date.label, viewList, layer.label);
  figure.append(controls, canvas, legend, readout);
  block.frames.forEach((frame, n) => (frame.bytes = decode(block.codes[n])));

  function paint() {
    const number = fieldList.control.selectedIndex;
    const view = views[viewList.control.selectedIndex];
    const frames = block.frames.filter(frame => frame.field === number);
    const frame = frames[date.read(frames.length, n => frames[n].date, frames.length - 1)];
    const slice = view.slice(layer.read(view.count, n => (view.count > 1 ? view.label(n) : ""), (view.count - 1) >> 1));
    const scale = colouring(block.fields[number], frames, frame);
    const [left, top, width, height] = paintSlice(canvas, slice, frame.bytes, scale.colours, block.wells);
    const thinned = block.stride.some(step => step > 1);
    legend.replaceChildren(...scale.legend, element("span", {}, view.axes),
      block.wells.length ? "▽ injector  ● producer" : "",
      thinned ? element("span", {}, `1 cell in ${block.stride.reduce((a, b) => a * b)} is shown`) : "");
    canvas.onpointermove = ({ offsetX, offsetY }) => {
      const zoom = frameWidth / canvas.clientWidth;
      const column = Math.floor(((offsetX * zoom - left) / width) * slice.width);
      const pixel = Math.floor(((offsetY * zoom - top) / height) * slice.height) * slice.width + column;
      const cell = column >= 0 && column < slice.width ? slice.cells[pixel] : -1;
      readout.textContent = cell >= 0 ? `${slice.name(pixel)}: ${scale.describe(frame.bytes[cell])}` : "";
    };
  }
  paint();
}

function svg(tag, attributes = {}, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// A gently bent arrow that stops short of both wells.
function arrowShape([x0, y0], [x1, y1], thickness, colour) {
  const length = Math.hypot(x1 - x0, y1 - y0) || 1;
  const bend = [(x0 + x1) / 2 - 0.09 * (y1 - y0), (y0 + y1) / 2 + 0.09 * (x1 - x0)];
  const angle = Math.atan2(y1 - bend[1], x1 - bend[0]);
  const head = Math.min(7 + 1.1 * thickness, length / 2);
  const back = Math.min(10, length / 4) + head;
  const end = [x1 - back * Math.cos(angle), y1 - back * Math.sin(angle)];
  const half = 2.5 + 0.8 * thickness;
  return svg("g", { class: "arrow" },
    svg("path", { d: `M${x0},${y0} Q${bend} ${end}`, fill: "none", stroke: colour, "stroke-width": thickness, opacity: 0.7 }),
    svg("path", { d: `M0,${-half} L${head},0 L0,${half}`, fill: colour, opacity: 0.85,
      transform: `translate(${end}) rotate(${(angle * 180) / Math.PI})` }));
}

function drawWellMap(block, figure) {
  if (!block.wells.length) return;
  const [[left, right], [bottom, top]] = ["x", "y"].map(axis => extent(block.wells.map(well => well[axis])));
  const zoom = Math.min((frameWidth - 90) / (right - left || 1), 440 / (top - bottom || 1));
  const height = (top - bottom) * zoom + 100;
  const places = block.wells.map(({ x, y }) => [frameWidth / 2 + (x - (left + right) / 2) * zoom, 36 + (top - y) * zoom]);
  const injectors = block.wells.filter(well => well.injector);
  const colourOf = well => (well.injector ? cssColour(categoryColour(injectors.indexOf(well))) : "#1c2733");
  const widest = 14;
  const most = extent(block.arrows.map(([, , value]) => value))[1];

  const links = block.arrows.filter(([, , value]) => value > 0.005 * most).sort((a, b) => b[2] - a[2]);
  const arrows = links.map(([from, to, value]) => {
    const shape = arrowShape(places[from], places[to], Math.max(0.7, (widest * value) / most), colourOf(block.wells[from]));
    const words = `${block.wells[from].name} to ${block.wells[to].name}: ${formatNumber(value, 3)} ${block.valueUnit}`;
    shape.append(svg("title", {}, words));
    return shape;
  });
  const focus = n => arrows.forEach((arrow, a) =>
    arrow.classList.toggle("faint", n !== null && links[a][0] !== n && links[a][1] !== n));
  const marks = block.wells.map((well, n) => {
    const paint = { fill: colourOf(well), stroke: "#fff", "stroke-width": 1.5 };
    const mark = svg("g", { class: "well", transform: `translate(${places[n]})` },
      well.injector ? svg("path", { d: "M-10,-7 H10 L0,11 Z", ...paint }) : svg("circle", { r: 7.5, ...paint }),
      svg(block.wells.length > 80 ? "title" : "text", { y: -12, "text-anchor": "middle" }, well.name));
    return Object.assign(mark, { onpointerenter: () => focus(n), onpointerleave: () => focus(null) });
  });

  const decade = 10 ** Math.floor(Math.log10(130 / zoom));
  const distance = decade * [5, 2, 1].find(digit => digit * decade * zoom <= 130.01);
  const key = (x, length, thickness, words) => [
    svg("path", { d: `M${x},${height - 12} h${length}`, stroke: "#8a97a3", "stroke-width": thickness }),
    svg("text", { x: x + length + 7, y: height - 8 }, words)];
  figure.append(
    svg("svg", { class: "map", viewBox: `0 0 ${frameWidth} ${height}`, role: "img", "aria-label": block.title },
      svg("g", {}, ...arrows), ...marks, ...key(4, distance * zoom, 2, `${formatNumber(distance)} ${block.lengthUnit}`),
      ...(links.length ? key(260, 36, widest, `${formatNumber(most, 3)} ${block.valueUnit}`) : [])),
    element("div", { className: "legend" }, "▼ injector  ● producer. Point at a well to see its links alone."));
}
