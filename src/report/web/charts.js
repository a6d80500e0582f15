// Line, point and bar charts, on Chart.js.

// Okabe and Ito's colours and then Tol's, which colour-blind readers can tell apart.
const palette = ["#0072b2", "#009e73", "#d55e00", "#cc79a7", "#e69f00", "#56b4e9", "#332288",
  "#999933", "#882255", "#44aa99", "#555555", "#ddcc77"];
const pointStyles = ["circle", "triangle", "rect", "rectRot"];
const dayLength = 86400e3;

Chart.defaults.font.family = "system-ui, sans-serif";
Chart.defaults.color = "#566573";
Chart.defaults.borderColor = "#edf0f3";
Chart.defaults.locale = "en-US";

function dateOf(axis, days) {
  return new Date(Math.round(1000 * axis.start + days * dayLength)).toISOString();
}

// Ticks on the first of a month or a year; none if the span is too short for that.
function calendarTicks(axis, low, high) {
  const months = (high - low) / 30.4;
  if (!(months >= 3)) return null;
  const step = [1, 2, 3, 6, 12, 24, 60].find(n => months / n <= 8) ?? 120 * Math.ceil(months / 960);
  const ticks = [];
  const year = new Date(dateOf(axis, low)).getUTCFullYear();
  for (let month = Math.floor((12 * year) / step) * step; ; month += step) {
    const value = (Date.UTC(Math.floor(month / 12), month % 12) - 1000 * axis.start) / dayLength;
    if (value > high) return ticks;
    if (value >= low) ticks.push({ value, text: dateOf(axis, value).slice(0, step < 12 ? 7 : 4) });
  }
}

// Powers of ten, with 2 and 5 between them where there is room.
function logTicks(low, high) {
  if (!(low > 0 && high / low >= 5)) return null;
  const decades = Math.log10(high / low);
  const step = Math.ceil(decades / 8);
  const ticks = [];
  for (let power = Math.floor(Math.log10(low)); 10 ** power <= high * 1.001; power += step) {
    for (const digit of decades < 2.5 ? [1, 2, 5] : [1]) ticks.push({ value: digit * 10 ** power });
  }
  return ticks.filter(({ value }) => value >= low * 0.999 && value <= high * 1.001);
}

function describeScale(axis) {
  const title = { display: Boolean(axis.label), text: axis.label };
  if (axis.categories.length) {
    const ticks = { autoSkip: axis.categories.length > 40 };
    return { type: "category", labels: axis.categories, offset: true, title, ticks, grid: { display: false } };
  }
  const dated = "start" in axis;
  const label = value => (dated ? dateOf(axis, value).slice(0, 10) : formatNumber(value, 6));
  return {
    type: axis.log ? "logarithmic" : "linear",
    bounds: dated ? "data" : "ticks",
    title,
    ticks: { maxRotation: 0, callback: (value, n, ticks) => ticks[n].text ?? label(value) },
    afterBuildTicks(scale) {
      const { min, max } = scale;
      scale.ticks = (dated ? calendarTicks(axis, min, max) : axis.log && logTicks(min, max)) || scale.ticks;
    },
  };
}

// Fans go under the data and whiskers over it.
const intervals = {
  id: "intervals",
  each(chart, fans, draw) {
    const { ctx, chartArea: area, scales: { y } } = chart;
    const pixel = value => (y.type === "logarithmic" && value <= 0 ? area.bottom : y.getPixelForValue(value));
    chart.data.datasets.forEach((dataset, n) => {
      if (!chart.isDatasetVisible(n) || dataset.fan !== fans) return;
      const marks = chart.getDatasetMeta(n).data;
      const spans = dataset.data.flatMap(({ low, high }, i) =>
        low === null || high === null ? [] : [[marks[i].x, pixel(low), pixel(high)]]);
      ctx.save();
      ctx.beginPath();
      ctx.rect(area.left - 5, area.top, area.width + 10, area.height);
      ctx.clip();
      ctx.beginPath();
      draw(ctx, spans, dataset);
      ctx.restore();
    });
  },
  beforeDatasetsDraw(chart) {
    intervals.each(chart, true, (ctx, spans, dataset) => {
      for (const [x, low] of spans) ctx.lineTo(x, low);
      for (const [x, , high] of spans.reverse()) ctx.lineTo(x, high);
      ctx.fillStyle = `${dataset.borderColor}33`;
      ctx.fill();
    });
  },
  afterDatasetsDraw(chart) {
    intervals.each(chart, false, (ctx, spans, dataset) => {
      for (const [x, low, high] of spans) {
        ctx.rect(x, low, 0.01, high - low);
        for (const end of [low, high]) ctx.rect(x - 3, end, 6, 0.01);
      }
      ctx.strokeStyle = dataset.type === "bar" ? "#1c2733" : dataset.borderColor;
      ctx.stroke();
    });
  },
};

function describeSeries(block, series, xs, n) {
  const colour = palette[(series.colour < 0 ? n : series.colour) % palette.length];
  const drawable = (axis, value) => (axis.log && !(value > 0) ? null : value);
  const data = series.y
    .map((y, i) => ({
      x: block.x.categories.length ? block.x.categories[xs[i] ?? i] : drawable(block.x, xs[i] ?? null),
      y: drawable(block.y, y),
      low: series.low[i] ?? null,
      high: series.high[i] ?? null,
    }))
    .filter(point => point.x !== null);
  const dotted = series.mark.endsWith("points") || data.length === 1;
  return {
    type: series.mark === "bars" ? "bar" : "line",
    label: series.name,
    data,
    fan: !dotted && series.mark !== "bars",
    borderColor: colour,
    backgroundColor: series.mark === "points" && data.length > 50 ? `${colour}88` : colour,
    borderWidth: series.mark === "bars" || series.mark === "points" ? 0 : 2,
    borderDash: series.mark === "dashed" ? [6, 4] : [],
    showLine: series.mark !== "points",
    pointRadius: !dotted ? 0 : data.length > 50 ? 2.2 : 4,
    pointStyle: dotted ? pointStyles[n % pointStyles.length] : series.mark === "bars" ? "rect" : "line",
    maxBarThickness: 56,
  };
}

function drawChart(block, figure) {
  let xs = [];
  const datasets = block.series.map((series, n) => describeSeries(block, series, (xs = series.x ?? xs), n));
  const [x, y] = [describeScale(block.x), describeScale(block.y)];
  const ends = block.series.flatMap(series => [...series.low, ...series.high]);
  const [low, high] = extent(ends.filter(value => !block.y.log || value > 0));
  if (low <= high) Object.assign(y, { suggestedMin: low, suggestedMax: high });
  const values = datasets.flatMap(dataset => dataset.data.map(point => point.y));
  const [least, most] = extent(values);
  // A curve that is flat but for rounding should look flat.
  if (!block.y.log && (least < 0.5 * most || most - least < 1e-3 * most)) y.beginAtZero = true;
  if (!block.x.categories.length && datasets.every(dataset => dataset.fan)) x.bounds = "data";

  const callbacks = {
    title: ([{ raw }]) =>
      "start" in block.x ? dateOf(block.x, raw.x).slice(0, 10) : formatNumber(raw.x) || raw.x,
    label: ({ raw, dataset }) =>
      `${dataset.label} ${formatNumber(raw.y)}` +
      (raw.low === null ? "" : ` (${formatNumber(raw.low)} to ${formatNumber(raw.high)})`),
  };
  const named = block.series.filter(series => series.name).length;
  const labels = { usePointStyle: true, boxHeight: 7, pointStyleWidth: 0, filter: item => item.text };
  const canvas = element("canvas", { role: "img", ariaLabel: block.title });
  figure.append(element("div", { className: "plot" }, canvas));
  new Chart(canvas, {
    type: "line",
    data: { labels: block.x.categories, datasets },
    plugins: [intervals],
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "nearest", intersect: false },
      scales: { x, y },
      plugins: {
        legend: { display: named > 0 && named <= 24, position: "bottom", labels },
        tooltip: { callbacks },
      },
    },
  });
}
