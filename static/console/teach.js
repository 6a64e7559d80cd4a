// The saved page runs no script of its own, so its clicks are watched from here.
const frame = document.getElementById("saved-page");
const lesson = document.getElementById("lesson");

function choose(event) {
  const element = event.target.closest("[data-node]");
  if (!element) return;
  frame.contentDocument.querySelector(".chosen")?.classList.remove("chosen");
  element.classList.add("chosen");
  lesson.elements.node.value = element.dataset.node;
  lesson.querySelector("output").value = `“${element.textContent.trim().slice(0, 120)}”`;
  lesson.querySelector("button").disabled = false;
}

const listen = () => frame.contentDocument.addEventListener("click", choose);
frame.addEventListener("load", listen);
listen();
