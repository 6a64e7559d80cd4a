// Conveniences only: every page works without this file.
"use strict";

const TYPING_PAUSE_MS = 150;
const PICTURE_RETRIES = 8;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function offerSuggestions(form) {
  const input = form.elements.q;
  const list = element("ul", { id: "suggestions", className: "suggestions", role: "listbox" });
  let active = -1;
  let timer;

  function activate(index) {
    active = index;
    [...list.children].forEach((option, place) => { option.ariaSelected = place === index; });
    if (index < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", list.children[index].id);
  }

  function show(suggestions) {
    list.replaceChildren(...suggestions.map(({ name, price, url }, place) => element(
      "li",
      { id: `suggestion-${place}`, role: "option", onclick: () => location.assign(url) },
      element("span", {}, name),
      element("span", { className: "price" }, price),
    )));
    list.hidden = suggestions.length === 0;
    input.ariaExpanded = !list.hidden;
    activate(-1);
  }

  async function ask() {
    const typed = input.value;
    const suggestions = await fetch(`${form.dataset.suggestions}?${new URLSearchParams({ q: typed })}`)
      .then((response) => response.json())
      .then((answer) => answer.suggestions)
      .catch(() => []);
    if (input.value === typed && document.activeElement === input) show(suggestions);
  }

  function steer(event) {
    if (list.hidden) return;
    const count = list.children.length;
    if (event.key === "ArrowDown") activate((active + 1) % count);
    else if (event.key === "ArrowUp") activate((Math.max(active, 0) + count - 1) % count);
    else if (event.key === "Escape") show([]);
    else if (event.key === "Enter" && active >= 0) list.children[active].click();
    else return;
    event.preventDefault();
  }

  list.ariaLabel = input.ariaLabel;
  form.append(list);
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list" });
  input.setAttribute("aria-controls", list.id);
  show([]);
  input.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(ask, TYPING_PAUSE_MS);
  });
  input.addEventListener("keydown", steer);
  input.addEventListener("blur", () => show([]));
  // Otherwise the input would lose focus, and close the list, before the click arrives.
  list.addEventListener("mousedown", (event) => event.preventDefault());
}

// The placeholder of a picture that the worker has yet to fetch is one pixel wide.
function awaitPicture(image) {
  const address = image.src;
  let retries = 0;
  function check() {
    const isComing = image.naturalWidth === 1 && retries < PICTURE_RETRIES;
    image.classList.toggle("coming", isComing);
    if (isComing) setTimeout(() => { image.src = `${address}?retry=${retries}`; }, 1000 * ++retries);
  }
  image.addEventListener("load", check);
  if (image.complete) check();
}

async function loadPart(holder) {
  const response = await fetch(holder.dataset.load);
  holder.innerHTML = response.ok ? await response.text() : "";
  holder.hidden = holder.childElementCount === 0;
  holder.querySelectorAll(".picture img").forEach(awaitPicture);
}

// Keeps addresses short enough to pass on: filters that are not set stay out of them.
function dropEmptyFields({ formData }) {
  const filled = [...formData].filter(([, value]) => value !== "");
  [...formData.keys()].forEach((name) => formData.delete(name));
  filled.forEach(([name, value]) => formData.append(name, value));
}

// Ticks for Compare last as long as the tab, across pages and searches.
function keepTicks(form) {
  const boxes = [...document.querySelectorAll("input[form=compare]")];
  const most = Number(form.dataset.most);
  const stored = () => JSON.parse(sessionStorage.getItem("compare") ?? "[]");

  function show(ids) {
    sessionStorage.setItem("compare", JSON.stringify(ids));
    for (const box of boxes) {
      box.checked = ids.includes(box.value);
      box.disabled = !box.checked && ids.length >= most;
    }
    const elsewhere = ids.filter((id) => !boxes.some((box) => box.value === id));
    form.querySelectorAll("[type=hidden]").forEach((input) => input.remove());
    form.prepend(...elsewhere.map((value) => element("input", { type: "hidden", name: "p", value })));
    form.querySelector("output").value = ids.length ? `(${ids.length}/${most})` : "";
  }

  for (const box of boxes) {
    box.addEventListener("change", () => {
      const others = stored().filter((id) => id !== box.value);
      show(box.checked ? [...others, box.value] : others);
    });
  }
  form.addEventListener("reset", () => show([]));
  window.addEventListener("pageshow", () => show(stored()));
}

document.querySelectorAll("form#compare").forEach(keepTicks);
document.querySelectorAll("[data-suggestions]").forEach(offerSuggestions);
document.querySelectorAll(".picture img").forEach(awaitPicture);
document.querySelectorAll("[data-load]").forEach(loadPart);
document.querySelector("form.filters")?.addEventListener("formdata", dropEmptyFields);
document.addEventListener("submit", ({ target }) => {
  if (target.matches(".filters, .basket form")) target.ariaBusy = true;
});
window.addEventListener("pageshow", () => {
  document.querySelectorAll("form[aria-busy]").forEach((form) => { form.ariaBusy = null; });
});
