// The form for a tournament's terms: it shows only what applies, and compares the rules as you type.
import { showResult } from "./result.js";

const form = document.querySelector("[data-terms]");
const PAUSE_MS = 400;

function showWhatApplies() {
  const { rule, final_rule, decided_by } = form.elements;
  const names = (list) => list.split(" ");
  const isBandit = names(form.querySelector("[data-unless-rules]").dataset.unlessRules).includes(rule.value);
  const final = decided_by.value === "other" ? final_rule.value : decided_by.value;
  // Every tournament outside bandit mode keeps bankrolls.
  const inUse = isBandit ? [rule.value] : [rule.value, final, "market"];
  const show = (selector, applies) => {
    for (const part of form.querySelectorAll(selector)) {
      part.hidden = !applies(part.dataset) && !part.querySelector(".problem");
      // What is out of sight must not be sent.
      for (const input of part.querySelectorAll("input, select")) input.disabled = part.hidden;
    }
  };
  show("[data-rules]", ({ rules }) => names(rules).some((name) => inUse.includes(name)));
  show("[data-unless-rules]", () => !isBandit);
  show("[data-by-bankroll]", () => !isBandit && ["bankroll", "market"].includes(final));
}

// The server does the same for an empty field. This lets the organiser see it.
function suggestRequiredShare() {
  const { required_share: share, prizes, prize_kind, least_prize, decided_by } = form.elements;
  const amounts = prizes.value.trim().split(/\s*\n\s*/).filter(Boolean).length;
  const isShared = decided_by.value === "bankroll" && (prize_kind.value || (amounts === 1 && "split")) === "split";
  const isDrawn = amounts && prize_kind.value !== "no-draw" && (!isShared || least_prize.value);
  if (!share.isTyped) share.value = isDrawn ? share.dataset.forADraw : "";
}

function compareRules() {
  const { "expected-experts": experts, planned_events: events } = form.elements;
  const target = form.querySelector("[data-advice]");
  showResult(target, `/advice/?${new URLSearchParams({ experts: experts.value, events: events.value })}`);
}

function followAdvice() {
  const recommended = form.querySelector("[data-recommended]")?.dataset.recommended;
  if (!recommended || form.isDecided) return;
  form.elements.decided_by.value = recommended;
  showWhatApplies();
  suggestRequiredShare();
}

if (form) {
  const { required_share: share, decided_by: answers } = form.elements;
  share.isTyped = share.value !== "";
  form.isDecided = !("new" in form.dataset) || answers.value !== "bankroll";
  let pause;
  form.addEventListener("input", ({ target }) => {
    share.isTyped ||= target === share;
    form.isDecided ||= target.name === "decided_by";
    showWhatApplies();
    suggestRequiredShare();
    if (target.id === "expected-experts" || target.name === "planned_events") {
      clearTimeout(pause);
      pause = setTimeout(compareRules, PAUSE_MS);
    }
  });
  new MutationObserver(followAdvice).observe(form.querySelector("[data-advice]"), { childList: true });
  showWhatApplies();
}

// Choosing another kind loads the form afresh, so bring the title along.
for (const link of document.querySelectorAll(".kinds a")) {
  link.addEventListener("click", () => {
    const url = new URL(link.href);
    url.searchParams.set("title", form.elements.title.value);
    link.href = url;
  });
}
