// Y, N and S answer the pair in focus and move on to the next; Enter then sends the form.
const pairs = [...document.querySelectorAll(".pairs > li")];
const ANSWERS = { y: "same", n: "different", s: "skip" };
const choice = (pair, answer) => pair.querySelector(`[value="${answer}"]`);

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.closest("input:not([type=radio]), textarea, select");
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  if (key === "u") document.querySelector("[name=undo]")?.click();
  const pair = event.target.closest(".pairs > li") ?? pairs[0];
  if (!pair || !ANSWERS[key]) return;
  choice(pair, ANSWERS[key]).checked = true;
  const next = pair.nextElementSibling ?? pair;
  next.querySelector(":checked").focus({ preventScroll: true });
  next.scrollIntoView({ block: "center" });
});

for (const button of document.querySelectorAll("[data-mark]")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    const unanswered = pairs.filter((pair) => choice(pair, "skip").checked);
    for (const pair of unanswered) choice(pair, button.dataset.mark).checked = true;
  });
}
