// Labelling posts from the keyboard, or with their buttons.
"use strict";

const ANSWERS = {
  1: { sentiment: "negative" },
  2: { sentiment: "neutral" },
  3: { sentiment: "positive" },
  f: { kind: "fact" },
  o: { kind: "opinion" },
  0: { sentiment: null, kind: null },
};
const MOVES = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 };

let saving = Promise.resolve(); // One after another, so that a quick undo comes after its label.
let goesOnFrom = null;

const allPosts = () => [...document.querySelectorAll("[data-number]")];
const currentPost = () => document.activeElement.closest("[data-number]");

function move(from, step) {
  const posts = allPosts();
  const next = posts[from ? posts.indexOf(from) + step : 0];
  if (next) return next.focus();
  if (!from || step < 0) return;
  goesOnFrom = from;
  const sample = from.closest("[data-renews]");
  const skipped = sample && posts.find((post) => !post.querySelector("[aria-pressed=true]"));
  if (skipped) skipped.focus();
  else if (sample) saving.then(() => load(sample.closest("[data-panel]")));
  else document.querySelector("[data-more]")?.click();
}

function press(post, labels) {
  for (const button of post.querySelectorAll("button")) {
    if (button.name in labels) button.ariaPressed = button.value === labels[button.name];
  }
}

function answer(post, labels) {
  const body = JSON.stringify({ ...labels, sampled: "sampled" in post.dataset });
  const options = { method: "PATCH", headers: { "Content-Type": "application/json" }, body };
  press(post, labels);
  saving = saving.then(async () => {
    try {
      await ask(`/api/posts/${post.dataset.number}`, options);
      warn("");
    } catch (error) {
      press(post, ANSWERS[0]);
      warn(`Your label was not saved. ${error.message}`);
    }
  });
  if (labels.sentiment) move(post, 1);
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches("input, select")) return;
  const post = currentPost();
  const agreed = target === post && post.dataset.sentiment;
  if (key in MOVES && (post || key.length === 1)) move(post, MOVES[key]);
  else if (key in ANSWERS && post) answer(post, ANSWERS[key]);
  else if (key === "Enter" && agreed) answer(post, { sentiment: agreed });
  else if (key === "Escape") post?.blur();
  else if (key === "/") document.querySelector("[type=search]")?.focus();
  else return;
  event.preventDefault();
});

document.addEventListener("click", ({ target }) => {
  if (!target.matches(".answers button")) return;
  const value = target.ariaPressed === "true" ? null : target.value;
  answer(target.closest("[data-number]"), { [target.name]: value });
});

// A list that is being reviewed must hold still.
document.addEventListener("focusin", ({ target }) => {
  const panel = target.closest("[data-number]")?.closest("[data-panel][data-pace]");
  if (panel) panel.dataset.held = "";
});

document.addEventListener("shown", ({ target }) => {
  const posts = allPosts();
  if (goesOnFrom) posts[posts.indexOf(goesOnFrom) + 1]?.focus();
  else if (target.querySelector("[data-review]") && !currentPost()) posts[0].focus({ preventScroll: true });
  if (currentPost() !== goesOnFrom) goesOnFrom = null;
});
