function drawChart(element, figure) {
  return Plotly.react(element, figure.data, figure.layout, {
    displayModeBar: false,
    responsive: true,
  });
}

for (const element of document.querySelectorAll("[data-figure]")) {
  drawChart(element, JSON.parse(element.dataset.figure));
}
