// The form for a tournament's terms: it shows only what applies, and compares the payouts as you type.
const form = document.querySelector("[data-terms]");
const PAUSE_MS = 400;
const COMPARED = ["prizes", "unit", "entrants", "planned_events", "least_prize", "paid_places", "stake"];

function showWhatApplies() {
  const { rule, final_rule, who_is_paid } = form.elements;
  const names = (list) => list.split(" ");
  const isBandit = names(form.querySelector("[data-unless-rules]").dataset.unlessRules).includes(rule.value);
  // Every tournament outside bandit mode keeps bankrolls.
  const inUse = isBandit ? [rule.value] : [rule.value, who_is_paid.value === "other" && final_rule.value, "market"];
  const show = (selector, applies) => {
    for (const part of form.querySelectorAll(selector)) {
      part.hidden = !applies(part.dataset) && !part.querySelector(".problem");
      // What is out of sight must not be sent.
      for (const input of part.querySelectorAll("input, select")) input.disabled = part.hidden;
    }
  };
  show("[data-rules]", ({ rules }) => names(rules).some((name) => inUse.includes(name)));
  show("[data-unless-rules]", () => !isBandit);
}

// It asks as the button does that stands in for this script. The latest call wins.
let latest;
async function comparePayouts() {
  const body = (latest = new URLSearchParams(new FormData(form)));
  body.set("compare", "");
  const html = await (await fetch(form.action, { method: "POST", body })).text();
  if (latest !== body) return;
  const page = new DOMParser().parseFromString(html, "text/html");
  for (const part of page.querySelectorAll("[data-figures]")) {
    document.getElementById(part.id).replaceChildren(...part.childNodes);
  }
}

if (form) {
  let pause;
  form.addEventListener("input", ({ target }) => {
    showWhatApplies();
    if (COMPARED.includes(target.name)) {
      clearTimeout(pause);
      pause = setTimeout(comparePayouts, PAUSE_MS);
    }
  });
  showWhatApplies();
}
