// Saves forecasts without leaving the page, so that nothing typed is lost if that fails.

import { draftsOf } from "./draft.js";
import { Card } from "./forecast-card.js";
import { countAsSaved } from "./forecast-stake.js";
import { filled, words } from "./forecast-words.js";

const form = document.querySelector("[data-forecasts]");
const cardsIn = (page) => [...page.querySelectorAll("[data-forecasts] [data-event]")].map((element) => new Card(element));
const cards = cardsIn(document);
const drafts = draftsOf(form.dataset.key, form.dataset.forecasts);
const status = form.querySelector("[data-status]");
const progress = form.querySelector("progress");
const answered = () => cards.filter((card) => card.saved.values).length;
const answeredElsewhere = progress && progress.value - answered();
const unsaved = () => cards.filter((card) => card.changes);
const unsavedCount = () => (unsaved().length ? filled(words.unsavedCount, { count: unsaved().length }) : "");
const seen = form.elements.seen;
const PRICE_PAUSE_MS = progress ? 15000 : 4000;
let saving = Promise.resolve();
let saves = 0;

function say(text, isProblem = false) {
  status.textContent = text;
  status.classList.toggle("problem", isProblem);
}

// The cookie, unlike the form's token, is still right after a sign-in in another tab.
const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? "";

async function post(address, fields) {
  const body = new URLSearchParams([...fields, ["owner", form.elements.owner.value]]);
  const headers = { Accept: "application/json", "X-CSRFToken": csrfToken() };
  try {
    const response = await fetch(address, { method: "POST", headers, body });
    if (response.headers.get("Content-Type") === "application/json") return await response.json();
    return { failure: response.status === 503 ? words.busy : words.failed };
  } catch {
    return { failure: words.offline };
  }
}

function keepDraft(card) {
  drafts.keep(card.number, card.changes && { changes: card.changes, saved: card.saved });
}

function showProgress() {
  if (!progress) return;
  progress.value = answeredElsewhere + answered();
  form.querySelector("[data-answered]").textContent = filled(words.answered, { answered: progress.value, all: progress.max });
  form.querySelector("[data-next]").hidden = cards.every((card) => card.values);
  form.querySelector("[data-further]")?.toggleAttribute("hidden", answered() < cards.length);
  for (const day of form.querySelectorAll(".day")) {
    const due = cards.filter((card) => day.contains(card.element));
    const counts = { answered: due.filter((card) => card.saved.values).length, all: due.length };
    day.querySelector("[data-day]").textContent = filled(words.answered, counts);
  }
}

function goTo(card) {
  card.element.closest(".day")?.setAttribute("open", "");
  card.element.scrollIntoView();
  card.fields[0].focus({ preventScroll: true });
}

async function save() {
  const sent = new Map(unsaved().map((card) => [card, card.changes]));
  if (!sent.size) return say((await refresh()) ? words.refreshed : words.unchanged);
  say(words.saving);
  saves += 1;
  const reply = await post(form.action, [["seen", seen.value], ...[...sent].flatMap(([card, changes]) => card.entries(changes))]);
  saves += 1;
  if (reply.sign_in) {
    say(`${words.signedOut} `, true);
    return status.append(Object.assign(document.createElement("a"), { href: reply.sign_in, textContent: words.signIn }));
  }
  if (!reply.problems) return say(filled(words.tryAgain, { cause: reply.failure }), true);
  document.querySelector("[data-refusals]")?.remove();
  for (const [card, changes] of sent) {
    const problem = reply.problems[card.number];
    if (!problem && changes.values) countAsSaved(card, changes.values);
    if (!problem) card.saved = { ...card.saved, ...changes };
    card.reasonWas.value = reply.reasons[card.number] ?? card.reasonWas.value;
    card.isLate = reply.late.includes(Number(card.number));
    card.chosen.clear();
  }
  seen.value = reply.seen;
  const wasStale = reply.was_stale && (await refresh());
  for (const card of sent.keys()) {
    const problem = reply.problems[card.number];
    card.say(problem ? filled(words.refused, { cause: problem }) : "");
    card.showState();
    card.showTime();
    card.part("[data-reach]").textContent = reply.reach[card.number] ?? "";
    keepDraft(card);
  }
  const refused = [...sent.keys()].filter((card) => reply.problems[card.number]);
  say([reply.message, wasStale && words.alsoRefreshed, unsavedCount()].filter(Boolean).join(" "), unsaved().length > 0);
  showProgress();
  if (refused.length) goTo(refused[0]);
  else if (!progress) refresh();
}

// Takes over whatever has been saved elsewhere. Says whether there was any.
async function refresh() {
  const savesBefore = saves;
  const response = await fetch(location.href, { cache: "no-store", headers: { "Truecast-Refresh": "1" } }).catch(() => null);
  if (!response?.ok) return false;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (saves !== savesBefore || page.querySelector("[data-forecasts]")?.dataset.key !== form.dataset.key) return false;
  document.getElementById("own-forecasts")?.replaceWith(page.getElementById("own-forecasts"));
  let hasChanged = false;
  seen.value = Math.max(seen.value, page.querySelector("[name=seen]").value);
  for (const fresh of cardsIn(page)) {
    const { number, saved, element, reasonWas } = fresh;
    const card = cards.find((each) => each.number === number);
    if (!card) continue;
    // Options were added, so what is saved no longer fits the old fields.
    if (fresh.fields.length !== card.fields.length) {
      if (!card.changes) replace(card, fresh);
      continue;
    }
    Object.assign(card.element.dataset, { points: element.dataset.points, own: element.dataset.own });
    if (Object.keys(saved).every((part) => card.saved[part] === saved[part])) continue;
    const typed = card.changes;
    // A reason that is being typed keeps the old fingerprint, so the server asks before it replaces the newer.
    if (typed?.reason === undefined) card.reasonWas.value = reasonWas.value;
    hasChanged ||= !card.hasSaved(saved);
    card.saved = saved;
    card.fill({ ...saved, ...typed });
  }
  showProgress();
  return hasChanged;
}

async function followPrices() {
  const address = new URL(form.action);
  address.pathname += "prices/";
  const prices = await fetch(address).then((response) => response.json()).catch(() => ({}));
  for (const card of cards) if (card.number in prices) card.follow(prices[card.number]);
}

async function restoreDraft(card) {
  const draft = await drafts.find(card.number);
  if (card.changes) return keepDraft(card);
  if (!draft) return;
  if (draft.saved.values === card.saved.values) return card.fill(draft.changes);
  // Something newer was saved meanwhile, so the draft comes back only if it is asked for.
  drafts.keep(card.number, null);
  if (Object.entries(draft.changes).every(([name, text]) => card[name] === text)) return;
  const button = Object.assign(document.createElement("button"), { type: "button", className: "quiet small", textContent: words.bringBack });
  const note = Object.assign(document.createElement("p"), { className: "note" });
  note.append(words.olderDraft, button);
  card.part("[data-note]").after(note);
  button.addEventListener("click", () => {
    card.fill(draft.changes);
    note.remove();
  });
}

function discardDrafts() {
  for (const card of unsaved()) card.fill({ ...card.saved, reason: card.saved.reason ?? "" });
}

function replace(card, fresh) {
  card.element.replaceWith(fresh.element);
  cards[cards.indexOf(card)] = fresh;
  watch(fresh);
}

function watch(card) {
  card.watch(post);
  card.element.addEventListener("input", () => {
    keepDraft(card);
    say(unsavedCount(), true);
    showProgress();
  });
}

cards.forEach(watch);

form.addEventListener("submit", (event) => {
  event.preventDefault();
  // A second click waits for the first, and then sends only what was typed meanwhile.
  const isRepeat = status.textContent === words.saving;
  saving = saving.finally(() => (isRepeat && unsaved().every((card) => card.problem) ? null : save()));
});

form.querySelector("[data-next]")?.addEventListener("click", (event) => {
  event.preventDefault();
  const open = cards.filter((card) => !card.values);
  goTo(open.find((card) => card.element.getBoundingClientRect().top > innerHeight / 4) ?? open[0]);
});

form.querySelector("[data-first]")?.addEventListener("click", (event) => {
  event.preventDefault();
  goTo(cards.find((card) => !card.values) ?? cards[0]);
});

showProgress();
setInterval(() => document.hidden || cards.forEach((card) => card.showTime()), 1000);
if ("live" in form.dataset) setInterval(() => document.hidden || followPrices(), PRICE_PAUSE_MS);

// A reload must not send a refused form again, and Back must not show an old forecast as saved.
history.replaceState(null, "");
const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
if (cameBack) refresh();
document.addEventListener("visibilitychange", () => document.hidden || refresh());
addEventListener("focus", refresh);

const unsavedAtFirst = unsaved().length;
await Promise.all(cards.map(restoreDraft));
if (unsaved().length > unsavedAtFirst) {
  say(`${words.draftsBack} `, true);
  const button = Object.assign(document.createElement("button"), { type: "button", className: "quiet small", textContent: words.discard });
  button.addEventListener("click", discardDrafts);
  status.append(button);
}

addEventListener("beforeunload", (event) => {
  if (unsaved().length) event.preventDefault();
});
