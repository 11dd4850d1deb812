// Samples on two axes of the user's choice, coloured by an annotation.
const SYMBOLS = ["circle", "triangle-up", "square", "diamond", "cross", "x", "star", "triangle-down", "hourglass"];

function scatterTraces(x, y, annotation) {
  const { names } = DATA.samples;
  const everyone = names.map((_, i) => i);
  const trace = (rows, name, marker) => ({
    mode: "markers",
    name: asText(name, 30),
    x: rows.map((i) => x[i]),
    y: rows.map((i) => y[i]),
    text: rows.map((i) => `${asText(names[i])}<br>${asText(name)}`),
    hoverinfo: "text",
    marker: { size: names.length > 1000 ? 4 : names.length > 50 ? 7 : 12, ...marker },
  });
  if (!annotation) return [trace(everyone, "", { color: COLOURS[0] })];
  const { levels, values } = annotation;
  const isBlank = (i) => (levels ? values[i] < 0 : values[i] === null);
  const blank = trace(everyone.filter(isBlank), "other or no value", { color: "#CCCCCC" });
  if (!levels) {
    const rows = everyone.filter((i) => !isBlank(i));
    return [blank, trace(rows, "", { color: rows.map((i) => values[i]), colorscale: "Viridis", showscale: true })];
  }
  const style = (k) => ({
    color: COLOURS[k % COLOURS.length],
    symbol: SYMBOLS[Math.floor(k / COLOURS.length) % SYMBOLS.length],
  });
  return [blank, ...levels.map((level, k) => trace(everyone.filter((i) => values[i] === k), level, style(k)))];
}

for (const box of document.querySelectorAll(".embedding")) {
  const space = DATA.samples.spaces[box.dataset.space];
  const { annotations } = DATA.samples;
  const [colour, across, up] = box.querySelectorAll("select");
  colour.append(...["none", ...annotations.map((each) => each.name)].map((name) => new Option(name)));
  colour.selectedIndex = 1 + annotations.findIndex((each) => each.name === space.colour);
  for (const select of [across, up]) select.append(...space.axes.map((name) => new Option(name)));
  up.selectedIndex = Math.min(1, space.axes.length - 1);

  const draw = () => {
    const annotation = annotations[colour.selectedIndex - 1];
    const [x, y] = [across, up].map((select) => space.values[select.selectedIndex]);
    const below = { orientation: "h", yref: "container", y: 0, yanchor: "bottom", maxheight: 0.25 };
    const layout = {
      height: 520,
      margin: { t: 15, r: 10, b: 50, l: 55 },
      xaxis: { title: { text: across.value }, zeroline: false, automargin: true },
      yaxis: { title: { text: up.value }, zeroline: false },
      showlegend: Boolean(annotation?.levels),
      legend: { itemsizing: "constant", ...(box.clientWidth < 640 ? below : {}) },
    };
    Plotly.react(box.querySelector(".drawing"), scatterTraces(x, y, annotation), layout, PLOT_OPTIONS);
  };
  box.querySelector(".controls").addEventListener("change", draw);
  draw();
}
