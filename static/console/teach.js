// The saved page runs no script of its own, so its clicks are watched from here.
const frame = document.getElementById("saved-page");
const lesson = document.getElementById("lesson");

function choose(event) {
  const clicked = event.target.closest("[data-node]");
  const isSign = /^\p{Sc}$/u.test(clicked?.textContent.trim());
  const element = isSign ? clicked.parentElement.closest("[data-node]") : clicked;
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
