// The comparison of the rules, inside the form that chooses one.
import { showResult } from "./result.js";

const target = document.querySelector("[data-advice]");
if (target) {
  const [experts, events] = ["expected-experts", "id_planned_events"].map((id) => document.getElementById(id));
  const show = () => showResult(target, `/advice/?${new URLSearchParams({ experts: experts.value || 30, events: events.value || 50 })}`);
  let pause;
  for (const field of [experts, events]) {
    field.addEventListener("input", () => {
      clearTimeout(pause);
      pause = setTimeout(show, 400);
    });
  }
  show();
}
