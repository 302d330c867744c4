// One event's card: what it has saved, what is typed, and what that stands to win.

import { addSlider, percentIn } from "./slider.js";

const STATES = { unanswered: "No forecast yet", saved: "Saved", unsaved: "Not saved" };
const PAUSE_MS = 300;
const joined = (values) => (values.some(Boolean) ? values.join("|") : "");

function gainWords(points) {
  const size = Math.abs(points);
  const digits = size >= 9.95 ? Math.round(size).toLocaleString("en") : size.toFixed(1);
  return size < 0.05 ? "0" : (points > 0 ? "+" : "−") + digits;
}

export class Card {
  // From values as they were typed to the same values as the server writes them.
  readings = new Map();

  constructor(element) {
    this.element = element;
    this.number = element.dataset.event;
    this.fields = [...element.querySelectorAll("[data-value]")];
    this.reasonField = this.part("textarea");
    const reasonIsUnsaved = element.matches(".unsaved") && this.reason;
    this.saved = { values: this.part("[name$='-was']").value, reason: reasonIsUnsaved ? null : this.reason };
  }

  part(selector) {
    return this.element.querySelector(selector);
  }

  get values() {
    return joined(this.fields.map((field) => field.value.trim()));
  }

  get reason() {
    return this.reasonField.value.trim();
  }

  // Only what differs from what is saved, or null.
  get changes() {
    const read = (values) => this.readings.get(values) ?? values;
    const changes = {};
    if (read(this.values) !== read(this.saved.values)) changes.values = this.values;
    if (this.reason !== this.saved.reason) changes.reason = this.reason;
    return Object.keys(changes).length ? changes : null;
  }

  // The form's fields for these changes.
  entries({ values, reason }) {
    const typed = values === undefined ? [] : this.fields.map((field) => [field.name, field.value]);
    return reason === undefined ? typed : [...typed, [this.reasonField.name, reason]];
  }

  fill({ values, reason }) {
    if (values !== undefined) {
      this.fields.forEach((field, place) => (field.value = values.split("|")[place] ?? ""));
    }
    if (reason !== undefined) this.reasonField.value = reason;
    if (reason) this.reasonField.closest("details").open = true;
    for (const field of this.fields) field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  get problem() {
    return this.part("[data-problem]").textContent;
  }

  say(problem) {
    this.part("[data-problem]").textContent = problem;
  }

  showState() {
    const state = this.changes ? "unsaved" : this.saved.values ? "saved" : "unanswered";
    for (const each in STATES) this.element.classList.toggle(each, each === state);
    this.part("[data-state]").textContent = STATES[state];
  }

  // `post` sends fields to an address, and gives the reply.
  watch(post) {
    let timer;
    const isRange = this.part("[data-preview]");
    const show = () => (isRange ? this.showCurve(post) : this.showChances());
    if (isRange) {
      // A page may hold fifty curves, and few of them are looked at.
      const observer = new IntersectionObserver(([{ isIntersecting }]) => {
        if (!isIntersecting) return;
        observer.disconnect();
        if (!isRange.firstElementChild) show();
      });
      observer.observe(this.element);
      this.element.addEventListener("focusout", () => this.showAsRead());
    } else {
      this.fields.forEach(addSlider);
      show();
    }
    this.element.addEventListener("input", ({ target }) => {
      this.say("");
      this.showState();
      if (target === this.reasonField) return;
      clearTimeout(timer);
      if (isRange) timer = setTimeout(show, PAUSE_MS);
      else show();
    });
  }

  showChances() {
    const typed = this.fields.map((field) => (percentIn(field) || 0) / 100);
    const chances = typed.length > 1 ? typed : [typed[0], 1 - typed[0]];
    const total = chances.reduce((sum, chance) => sum + chance);
    const percent = +(total * 100).toFixed(4);
    const isOutside = chances.some((chance) => chance < 0 || chance > 1);
    const isValid = !isOutside && Math.abs(percent - 100) <= 1 && this.fields.some((field) => percentIn(field) >= 0);
    let note = "";
    if (isOutside) note = "A chance lies between 0% and 100%.";
    else if (this.values && percent !== 100) {
      note = `These add up to ${percent}%` + (isValid ? ", so each is scaled to make 100%." : ". They must make 100%.");
    }
    this.part("[data-note]").textContent = note;

    const { points, others } = this.element.dataset;
    this.element.querySelectorAll("[data-gain]").forEach((figure, outcome) => {
      const loss = chances.reduce((sum, chance, place) => sum + (chance / total - (place === outcome)) ** 2, 0) / 2;
      const gain = points * (others.split(" ")[outcome] - loss);
      figure.textContent = isValid ? gainWords(gain) : "";
      figure.className = Math.abs(gain) < 0.05 ? "" : gain < 0 ? "down" : "up";
    });
  }

  async showCurve(post) {
    const { values } = this;
    const reply = values ? await post(`${this.element.dataset.url}curve/`, this.entries({ values })) : {};
    if (values !== this.values) return;
    this.part("[data-note]").textContent = reply.note ?? "";
    this.part("[data-preview]").innerHTML = reply.html ?? "";
    if (reply.values) this.readings.set(values, joined(reply.values));
    this.showAsRead();
  }

  // Writes each number as the server read it, with its digits grouped, unless it is being typed.
  showAsRead() {
    const reading = this.readings.get(this.values);
    if (!reading) return;
    this.fields.forEach((field, place) => {
      if (field !== document.activeElement) field.value = reading.split("|")[place];
    });
    this.readings.set(this.values, reading);
    this.showState();
  }
}
