// Keeps a running visit's progress current, and shows the whole result once it ends.
const progress = document.getElementById("progress");
const isRunning = () => progress.querySelector("[data-running]") !== null;

async function update() {
  const answer = await fetch(progress.dataset.source).catch(() => null);
  if (answer?.ok) progress.innerHTML = await answer.text();
  if (isRunning()) setTimeout(update, 1000);
  else location.reload();
}

if (isRunning()) setTimeout(update, 1000);
