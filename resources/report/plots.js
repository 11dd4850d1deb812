// What both explorers share.
const DATA = JSON.parse(document.getElementById("data").textContent);
const COLOURS = ["#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#000000"];
const PLOT_OPTIONS = { responsive: true, displayModeBar: false };

// Plotly reads labels as HTML.
function asText(name, most = Infinity) {
  const half = Math.floor((most - 1) / 2);
  const short = name.length > most ? `${name.slice(0, half)}…${name.slice(-half)}` : name;
  return short.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
