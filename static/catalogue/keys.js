// A key presses the button or link that names it in aria-keyshortcuts.
document.addEventListener("keydown", (event) => {
  const isTyping = event.target.closest("input, textarea, select");
  if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key.toLowerCase())}"]`)?.click();
});
