// Keeps each [data-panel] as fresh as the store. The server does all the rendering.
"use strict";

const REFRESH_ANYWAY_MS = 10000; // A source falls silent without the store changing.
const RETRY_MS = 2000;
const SILENCE_MS = 8000; // A dropped network can leave a request waiting for ever.
const UNREACHED = "The server cannot be reached.";
const REST_FACTOR = 4; // A paced panel keeps the server busy a fifth of the time at most.

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const store = new EventTarget();
let changes = 0;
let isPressed = false;

async function ask(address, options) {
  const reply = await fetch(address, options).catch(() => {
    throw new Error(UNREACHED);
  });
  if (reply.status === 401) location.reload();
  if (reply.ok) return reply;
  const body = await reply.json().catch(() => ({}));
  throw new Error(body.detail ?? `The server met a fault (${reply.status}).`);
}

function warn(message) {
  const banner = document.getElementById("trouble");
  banner.textContent = message;
  banner.hidden = !message;
}

function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return template.content;
}

function draw(chart, figureText) {
  const isNew = !chart.figure;
  chart.dataset.figure = figureText;
  chart.figure = JSON.parse(figureText);
  drawChart(chart, chart.figure);
  if (!isNew || !chart.figure.links) return;
  chart.classList.add("linked");
  chart.on("plotly_click", ({ points: [point] }) => {
    location.href = chart.figure.links[point.data.x[point.pointIndex]];
  });
}

// Charts are moved into the new content and redrawn only if they changed, so nothing flickers.
async function show(panel, html) {
  const content = parse(html);
  const spare = [...panel.querySelectorAll(".chart")];
  const charts = [...content.querySelectorAll(".chart")].map((fresh) => {
    const chart = spare.shift() ?? fresh;
    chart.ariaLabel = fresh.ariaLabel;
    if (chart !== fresh) fresh.replaceWith(chart);
    return [chart, fresh.dataset.figure];
  });
  const focused = panel.contains(document.activeElement) && document.activeElement.href;
  spare.forEach((chart) => Plotly.purge(chart));
  panel.replaceChildren(content);
  [...panel.querySelectorAll("a")].find((link) => link.href === focused)?.focus({ preventScroll: true });
  for (const [chart, figureText] of charts) {
    if (chart.figure && chart.dataset.figure === figureText) continue;
    draw(chart, figureText);
    await sleep(0); // A new post must not wait for every chart.
  }
  settle(panel);
}

function settle(panel) {
  panel.ariaBusy = "false";
  panel.querySelector("[data-unasked]")?.click();
  panel.dispatchEvent(new Event("shown", { bubbles: true }));
}

function showFailure(panel, error) {
  const card = parse('<div class="card state failure" role="alert"><h2>This part could not be loaded</h2><p></p></div>');
  card.querySelector("p").textContent = `${error.message} Trying again…`;
  panel.querySelectorAll(".chart").forEach((chart) => Plotly.purge(chart));
  panel.replaceChildren(card);
  panel.html = null;
}

// Returns whether it worked. While the server is away, what was last loaded stays.
async function load(panel) {
  try {
    const html = await (await ask(panel.dataset.panel + location.search)).text();
    if (html !== panel.html && !(panel.html && isInUse(panel))) await show(panel, (panel.html = html));
    return true;
  } catch (error) {
    if (!panel.html || !document.body.classList.contains("away")) showFailure(panel, error);
    return false;
  }
}

function isInUse(panel) {
  const selection = getSelection();
  const isSelected = !selection.isCollapsed && panel.contains(selection.anchorNode);
  return isPressed || isSelected || "held" in panel.dataset;
}

async function keepFresh(panel) {
  const pace = Number(panel.dataset.pace);
  for (;;) {
    const seen = changes;
    const begun = performance.now();
    if (!(await load(panel))) {
      await sleep(RETRY_MS);
      continue;
    }
    if (Number.isNaN(pace)) return;
    if (pace) await sleep(pace + REST_FACTOR * (performance.now() - begun));
    while (seen === changes || document.hidden || isInUse(panel)) {
      await new Promise((resolve) => store.addEventListener("change", resolve, { once: true }));
    }
  }
}

function announce() {
  changes += 1;
  store.dispatchEvent(new Event("change"));
}

async function followStore() {
  const pulse = document.getElementById("pulse");
  for (let known = -1; ; await sleep(document.hidden ? RETRY_MS : 30)) {
    try {
      const reply = await ask(`/api/changes?after=${known}`, { signal: AbortSignal.timeout(SILENCE_MS) });
      const { revision } = await reply.json().catch(() => Promise.reject(new Error(UNREACHED)));
      if (revision !== known) announce();
      if (document.body.classList.contains("away")) warn("");
      document.body.classList.remove("away");
      pulse.textContent = "Live";
      known = revision;
    } catch (error) {
      warn(`${error.message} These figures may be out of date. Trying again…`);
      document.body.classList.add("away");
      pulse.textContent = "Offline";
      known = -1;
      await sleep(RETRY_MS);
    }
  }
}

async function loadMore(button) {
  const panel = button.closest("[data-panel]");
  panel.dataset.held = ""; // A refresh would take away what the reader has asked for.
  button.disabled = true;
  try {
    button.replaceWith(parse(await (await ask(button.dataset.more)).text()));
    settle(panel);
  } catch (error) {
    button.textContent = `${error.message} Try again`;
    button.disabled = false;
  }
}

const filters = document.querySelector(".filters");
filters?.addEventListener("change", ({ target }) => target.matches("select") && filters.requestSubmit());
filters?.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});
document.addEventListener("click", ({ target }) => target.matches("[data-more]") && loadMore(target));
document.addEventListener("pointerdown", () => (isPressed = true));
for (const end of ["pointerup", "pointercancel", "contextmenu"]) {
  document.addEventListener(end, () => setTimeout(() => (isPressed = false)));
}
document.addEventListener("visibilitychange", announce);
setInterval(announce, REFRESH_ANYWAY_MS);
document.querySelectorAll("[data-panel]").forEach(keepFresh);
followStore();
