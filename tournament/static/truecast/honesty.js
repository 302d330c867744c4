import { showResult } from "./result.js";

const form = document.querySelector("[data-dials]");
form.addEventListener("input", ({ target }) => {
  target.labels[0].querySelector("output").textContent = `${target.value}%`;
  showResult(document.querySelector("[data-result]"), `?${new URLSearchParams(new FormData(form))}`);
});
