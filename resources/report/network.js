// One gene with its regulators and targets, at a threshold of the user's choice.
const MOST_NEIGHBOURS = 20;

function neighbourTraces(network, gene, incoming, outgoing, room) {
  const place = (edges, x, other) =>
    edges.slice(0, MOST_NEIGHBOURS).map((edge, k, shown) => ({ edge, x, y: (shown.length - 1) / 2 - k, gene: other[edge] }));
  const nodes = [...place(incoming, -1, network.regulator), ...place(outgoing, 1, network.target)];
  const lines = (name, sign, color, dash) => {
    const own = nodes.filter((node) => Math.sign(network.weight[node.edge]) === sign);
    const along = (key) => own.flatMap((node) => [0, node[key], null]);
    return { name, mode: "lines", x: along("x"), y: along("y"), line: { color, dash, width: 1.6 }, hoverinfo: "skip" };
  };
  const describe = ({ edge, gene }) =>
    `${asText(network.labels[gene])}<br>weight ${network.weight[edge]}, ` +
    `${network.fdr ? "q" : "score"} ${network.level[edge].toPrecision(2)}`;
  const dots = { mode: "markers+text", showlegend: false, cliponaxis: false };
  return [
    lines("activates", 1, COLOURS[1], "solid"),
    lines("represses", -1, COLOURS[0], "dash"),
    {
      ...dots,
      x: nodes.map((node) => node.x),
      y: nodes.map((node) => node.y),
      text: nodes.map((node) => asText(network.labels[node.gene], room)),
      textposition: nodes.map((node) => (node.x < 0 ? "middle left" : "middle right")),
      hovertext: nodes.map(describe),
      hoverinfo: "text",
      customdata: nodes.map((node) => node.gene),
      marker: { size: 11, color: "#566070", symbol: "triangle-right" },
    },
    { ...dots, x: [0], y: [0], hoverinfo: "skip", marker: { size: 18, color: "black" } },
  ];
}

for (const box of document.querySelectorAll(".network")) {
  const network = DATA.networks[box.dataset.method];
  const [search, slider] = box.querySelectorAll("input");
  const [plot, status] = [".drawing", ".status"].map((selector) => box.querySelector(selector));
  box.querySelector("datalist").append(...network.labels.map((label) => new Option(label)));
  search.value = network.labels[Math.max(network.first, 0)];
  const range = network.fdr ? { max: network.largest_q, step: 0.001 } : { max: network.level[0], step: "any" };
  Object.assign(slider, { min: 0, ...range, value: network.fdr ?? 0 });

  const find = (typed) => {
    const alike = (name) => name.toLowerCase() === typed.toLowerCase();
    const exact = network.labels.indexOf(typed);
    return exact >= 0 ? exact : network.labels.findIndex((label, k) => alike(label) || alike(network.ids[k]));
  };
  const draw = () => {
    const [gene, threshold] = [find(search.value.trim()), Number(slider.value)];
    const passes = (level) => (network.fdr ? level <= threshold : level >= threshold);
    const edges = network.level.flatMap((level, edge) => (passes(level) ? [edge] : []));
    const [incoming, outgoing] = [network.target, network.regulator].map((end) => edges.filter((edge) => end[edge] === gene));
    const most = Math.max(incoming.length, outgoing.length);
    box.querySelector("output").value = Number(threshold.toPrecision(3));
    status.textContent =
      `${edges.length.toLocaleString("en")} edges pass. ` +
      (gene < 0
        ? `No gene called "${search.value}" has an edge on this page.`
        : `${network.labels[gene]} has regulators: ${incoming.length}, targets: ${outgoing.length}.`) +
      (most > MOST_NEIGHBOURS ? ` The best ${MOST_NEIGHBOURS} on a side are drawn.` : "");
    const rows = Math.max(Math.min(most, MOST_NEIGHBOURS), 8);
    const name = gene < 0 ? "" : `<b>${asText(network.labels[gene], 20)}</b>`;
    const layout = {
      height: 70 + 24 * rows,
      margin: { t: 10, r: 0, b: 40, l: 0 },
      xaxis: { visible: false, fixedrange: true, range: [-2.6, 2.6] },
      yaxis: { visible: false, fixedrange: true, range: [-rows / 2, rows / 2] },
      annotations: [{ x: 0, y: 0, text: name, showarrow: false, bgcolor: "white", bordercolor: "black", borderpad: 4 }],
      showlegend: true,
      legend: { orientation: "h", x: 0.5, xanchor: "center", y: 0 },
    };
    const room = Math.floor(box.clientWidth / 28);
    return Plotly.react(plot, neighbourTraces(network, gene, incoming, outgoing, room), layout, PLOT_OPTIONS);
  };
  box.querySelector(".controls").addEventListener("input", draw);
  draw().then(() =>
    plot.on("plotly_click", ({ points }) => {
      search.value = network.labels[points[0].customdata];
      draw();
    }),
  );
}
