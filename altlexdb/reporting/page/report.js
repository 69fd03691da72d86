const { charts, palette } = JSON.parse(document.getElementById("charts").textContent);
const [ink, muted, line] = ["#1b2333", "#5d6779", "#e9ecf1"];
const guide = { labelColor: muted, labelFontSize: 12, titleColor: muted, titleFontSize: 12, titleFontWeight: 400 };
const config = {
  font: "Helvetica Neue, Helvetica, Arial, sans-serif",
  background: "#fff",
  view: { stroke: null },
  range: { category: palette },
  axis: { ...guide, domain: false, ticks: false, gridColor: line, labelPadding: 6, titlePadding: 8, labelLimit: 190 },
  style: {
    counts: { tickCount: 6, labelExpr: "datum.value % 1 ? '' : format(datum.value, ',')" },
    // Labels under a chart slant when there are too many to fit.
    labels: {
      labelAngle: { expr: "length(domain('x')) > 5 ? 325 : 0" },
      labelAlign: { expr: "length(domain('x')) > 5 ? 'right' : 'center'" },
      labelBaseline: "top",
      labelLimit: 85,
    },
  },
  axisBand: { labelColor: ink },
  legend: { ...guide, orient: "top", titleOrient: "left", symbolType: "circle", columns: 5, labelLimit: 150 },
};

function save(name, svg) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  link.download = `${name}.svg`;
  link.click();
}

// XML forbids control characters, and Vega mistakes a name such as "constructor" for that member of an object.
function drawable(_, value) {
  if (typeof value !== "string") return value;
  return value in Object.prototype ? `${value}\u200b` : value.replace(/[\0-\x1f\ufffe\uffff]/g, " ");
}

async function draw(box) {
  const name = box.dataset.chart;
  const values = JSON.parse(box.nextElementSibling.textContent, drawable);
  const spec = structuredClone(charts[name]);
  // Vega-Lite has one data set, and Vega a list that starts with the rows.
  const mode = spec.data ? "vega" : "vega-lite";
  if (spec.data) spec.data[0].values = values;
  else Object.assign(spec, { data: { values }, autosize: "fit-x" });
  const { view } = await vegaEmbed(box, spec, { mode, config, renderer: "svg", actions: false });
  box.parentElement.querySelector(".save").onclick = async () => save(name, await view.toSVG());
}

// A corpus's charts are drawn when it is first shown.
function show(section, chosen) {
  section.querySelectorAll(".tabs button").forEach((tab, at) => tab.setAttribute("aria-pressed", at === chosen));
  section.querySelectorAll(".figures").forEach((figures, at) => (figures.hidden = at !== chosen));
  section.querySelectorAll(".figures:not([hidden]) .chart:empty").forEach(draw);
}

for (const section of document.querySelectorAll("section")) {
  section.querySelectorAll(".tabs button").forEach((tab, at) => (tab.onclick = () => show(section, at)));
  show(section, 0);
}
