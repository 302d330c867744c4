// The forecast page: sliders, totals, curves, and what is not saved yet.

import { addSlider, percentIn } from "./slider.js";

const sheet = document.querySelector("[data-sheet]");
const fieldsOf = (slip) => [...slip.querySelectorAll("input[name]:not([type=hidden]), textarea")];
const unsavedCount = () => sheet.querySelectorAll(".unsaved").length;

function showTotal(slip) {
  const total = slip.querySelector("[data-total]");
  if (!total) return;
  const sum = [...slip.querySelectorAll("[data-percent]")].reduce((all, field) => all + (percentIn(field) || 0), 0);
  const isWrong = sum > 0 && Math.abs(sum - 100) > 1;
  total.textContent = `Total: ${+sum.toFixed(2)}%.` + (Math.abs(sum - 100) > 1 ? " It must be 100%." : "");
  total.classList.toggle("problem", isWrong);
}

async function showCurve(slip) {
  const fields = [...slip.querySelectorAll(".quantiles input")];
  if (!fields.some((field) => field.value)) return;
  const body = new URLSearchParams(fields.map((field) => [field.name, field.value]));
  body.set("csrfmiddlewaretoken", sheet.elements.csrfmiddlewaretoken.value);
  slip.latestCurve = body;
  const response = await fetch(slip.dataset.curve, { method: "POST", body });
  const html = await response.text();
  if (response.ok && slip.latestCurve === body) slip.querySelector("[data-plot]").innerHTML = html;
}

function watch(slip) {
  const badge = slip.querySelector("[data-state]");
  const { textContent, className } = badge;
  slip.querySelectorAll("[data-percent]").forEach(addSlider);
  showTotal(slip);
  showCurve(slip);
  slip.addEventListener("input", () => {
    const isChanged = fieldsOf(slip).some((field) => field.value !== field.defaultValue);
    slip.classList.toggle("unsaved", isChanged);
    Object.assign(badge, isChanged ? { textContent: "Not saved", className: "badge warning" } : { textContent, className });
    sheet.querySelector("[data-unsaved]").textContent = unsavedCount() ? `${unsavedCount()} not saved` : "";
    showTotal(slip);
    showCurve(slip);
  });
}

if (sheet) {
  sheet.querySelectorAll("[data-slip]").forEach(watch);
  let isSending = false;
  sheet.addEventListener("submit", () => (isSending = true));
  addEventListener("beforeunload", (event) => {
    if (unsavedCount() && !isSending) event.preventDefault();
  });
}
