import { showResult } from "./result.js";

const form = document.querySelector("[data-dials]");
form.addEventListener("input", ({ target }) => {
  const output = target.labels[0].querySelector("output");
  output.textContent = output.textContent.replace(/\d+/, target.value);
  showResult(document.querySelector("[data-result]"), `?${new URLSearchParams(new FormData(form))}`);
});
