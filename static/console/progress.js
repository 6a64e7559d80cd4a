// Keeps a running visit's progress current, and shows the whole result once it ends.
const progress = document.getElementById("progress");
const isRunning = () => progress.querySelector("[data-running]") !== null;

async function load(address) {
  const answer = await fetch(address, { redirect: "error" }).catch(() => null);
  return answer?.ok ? new DOMParser().parseFromString(await answer.text(), "text/html") : null;
}

async function update() {
  const part = await load(progress.dataset.source);
  if (part) progress.replaceChildren(...part.body.childNodes);
  // In place, since a reload would cancel a link or button that the admin has just pressed.
  const result = isRunning() ? null : await load(location.href);
  if (!result) return setTimeout(update, 1000);
  // A first visit also finds the shop's name.
  for (const part of [".console", "#content > h1", ".breadcrumbs"]) {
    document.querySelector(part).replaceWith(result.querySelector(part));
  }
  document.title = result.title;
}

if (isRunning()) setTimeout(update, 1000);
