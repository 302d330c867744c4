// One event's card: what it has saved, what is typed, and what that stands to win.

import { now, showGains } from "./forecast-stake.js";
import { filled, typedPercent, words } from "./forecast-words.js";
import { addSlider, percentIn } from "./slider.js";

const STATES = ["unanswered", "saved", "unsaved"];
const PAUSE_MS = 300;
const joined = (values) => (values.some(Boolean) ? values.join("|") : "");

export class Card {
  // From values as they were typed to the same values as the server writes them.
  readings = new Map();
  // The fields that the expert has set since the last save.
  chosen = new Set();
  isValid = true;

  constructor(element) {
    this.element = element;
    this.number = element.dataset.event;
    this.fields = [...element.querySelectorAll("[data-value]")];
    this.reasonField = this.part("textarea");
    this.reasonWas = this.part("[name$='-why-was']");
    this.publishField = this.part("[name$='-publish']");
    const reasonIsUnsaved = element.matches(".unsaved") && this.reason;
    this.saved = { values: this.part("[name$='-was']").value, reason: reasonIsUnsaved ? null : this.reason };
    this.saved.publish = this.part("[name$='-publish-was']")?.value === "on";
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

  get publish() {
    return this.publishField?.checked ?? false;
  }

  // Only what differs from what is saved, or null.
  get changes() {
    const read = (values) => this.readings.get(values) ?? values;
    const changes = {};
    if (read(this.values) !== read(this.saved.values)) changes.values = this.values;
    // A reason and whether it is published go together, so that what gets published is what is shown.
    if (this.reason !== this.saved.reason || this.publish !== this.saved.publish) {
      Object.assign(changes, { reason: this.reason, publish: this.publish });
    }
    return Object.keys(changes).length ? changes : null;
  }

  // However its numbers are written: the server gives "12,5 %" back as "12,5".
  hasSaved({ values, reason, publish }) {
    const isRange = this.part("[data-preview]");
    const read = (text) => (isRange ? (this.readings.get(text) ?? text) : text.split("|").map(typedPercent).join());
    return read(values) === read(this.saved.values) && reason === this.saved.reason && publish === this.saved.publish;
  }

  // The form's fields for these changes.
  entries({ values, reason }) {
    const typed = values === undefined ? [] : this.fields.map((field) => [field.name, field.value]);
    if (reason === undefined) return typed;
    const name = this.publishField?.name;
    const tick = name ? [[name, this.publish ? "on" : ""], [`${name}-was`, this.saved.publish ? "on" : ""]] : [];
    return [...typed, [this.reasonField.name, reason], [this.reasonWas.name, this.reasonWas.value], ...tick];
  }

  fill({ values, reason, publish }) {
    if (this.publishField && publish !== undefined) this.publishField.checked = publish;
    if (values !== undefined) {
      this.fields.forEach((field, place) => (field.value = values.split("|")[place] ?? ""));
    }
    if (reason !== undefined) this.reasonField.value = reason;
    if (reason) this.reasonField.closest("details").open = true;
    for (const field of this.fields) field.dispatchEvent(new CustomEvent("input", { bubbles: true, detail: "filled" }));
  }

  get problem() {
    return this.part("[data-problem]").textContent;
  }

  say(problem) {
    this.part("[data-problem]").textContent = problem;
  }

  showState() {
    const state = this.changes ? "unsaved" : this.saved.values ? "saved" : "unanswered";
    for (const each of STATES) this.element.classList.toggle(each, each === state);
    this.part("[data-state]").textContent = words[state];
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
        show();
      });
      this.showCurveInView = () => observer.observe(this.element);
      if (isRange.firstElementChild) showGains(this);
      else this.showCurveInView();
      this.element.addEventListener("focusout", () => this.showAsRead());
    } else {
      for (const field of this.fields) addSlider(field, () => this.shareOutTheRest());
      show();
    }
    this.element.addEventListener("input", ({ target, detail }) => {
      if (!this.isLate) this.say("");
      this.showState();
      if (!this.fields.includes(target)) return;
      if (detail !== "filled") this.chosen.add(target);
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
    if (isOutside) note = filled(words.outside, { least: 0, most: 100 });
    else if (this.values && percent !== 100) {
      note = filled(isValid ? words.scaled : words.wrongTotal, { total: percent });
    } else if (typed.length === 1 && typed[0] > 0 && typed[0] < 0.01) {
      const [said, meant] = [100, 10000].map((scale) => +(typed[0] * scale).toFixed(4));
      note = filled(words.tiny, { said, meant });
    }
    this.part("[data-note]").textContent = note;
    this.isValid = isValid;
    showGains(this);
  }

  // What a slider leaves of 100% goes to the options that the expert has not set.
  shareOutTheRest() {
    const rest = this.fields.filter((field) => !this.chosen.has(field));
    const sum = (fields) => fields.reduce((total, field) => total + (percentIn(field) || 0), 0);
    const weights = rest.map((field) => (sum(rest) ? percentIn(field) || 0 : 1));
    let left = Math.max(0, 100 - sum([...this.chosen]));
    for (const field of rest) {
      const whole = weights.reduce((total, weight) => total + weight);
      field.value = whole ? Math.round((left * weights[0]) / whole) : 0;
      left -= field.value;
      weights.shift();
      field.dispatchEvent(new CustomEvent("input", { bubbles: true, detail: "filled" }));
    }
  }

  // Takes over the public figures, as the server has them now.
  follow({ others, left, against, price, prices }) {
    const hasMoved = this.element.dataset.prices !== prices;
    Object.assign(this.element.dataset, { others, left, prices });
    this.part("[data-price]")?.replaceChildren(price);
    this.part("[data-against]")?.replaceChildren(against);
    if (!hasMoved) return;
    this.part("[data-reach]").textContent = "";
    this.showCurveInView?.();
  }

  showTime() {
    // The close may have moved since the page was loaded. The refusal names it.
    if (this.isLate) this.part(".meta time")?.remove();
    for (const each of this.element.querySelectorAll("[data-until]")) {
      if (!this.isLate && now() < Date.parse(each.dataset.until)) continue;
      each.textContent = each.dataset.then;
      delete each.dataset.until;
    }
    showGains(this);
  }

  async showCurve(post) {
    const { values } = this;
    const reply = values ? await post(`${this.element.dataset.url}curve/`, this.entries({ values })) : {};
    if (values !== this.values) return;
    this.part("[data-note]").textContent = reply.note ?? "";
    this.part("[data-preview]").innerHTML = reply.html ?? "";
    showGains(this);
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
