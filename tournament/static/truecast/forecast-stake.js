// What a card stands to win. Of the whole event's loss, a new forecast changes only the share that is left.

import { numerals, typedPercent } from "./forecast-words.js";

const numbers = (text) => text.split(" ").map(Number);
const ahead = document.querySelector("[data-now]").dataset.now - Date.now();

// By the server's clock, in milliseconds.
export const now = () => Date.now() + ahead;

function gainWords(points) {
  const size = Math.abs(points);
  const digits = size >= 9.95 ? numerals(Math.round(size)) : numerals(+size.toFixed(1), 1);
  return size < 0.05 ? "0" : (points > 0 ? "+" : "−") + digits;
}

// `turns` has pairs of a time and a share, with straight lines between them.
function shareLeft(turns) {
  const time = now();
  const pairs = turns.split(" ").map((pair) => pair.split(":").map(Number));
  const next = pairs.findIndex(([at]) => at > time);
  if (next < 1) return pairs.at(next)[1];
  const [[start, from], [end, to]] = [pairs[next - 1], pairs[next]];
  return from + ((to - from) * (time - start)) / (end - start);
}

// Of percentages as they are typed. With none, it is that of even odds.
function lossOf(values, outcome, outcomes) {
  const typed = values ? values.split("|").map((text) => typedPercent(text) || 0) : Array(outcomes).fill(1);
  const chances = typed.length > 1 ? typed : [typed[0], 100 - typed[0]];
  const total = chances.reduce((sum, chance) => sum + chance);
  return chances.reduce((sum, chance, place) => sum + (chance / total - (place === outcome)) ** 2, 0) / 2;
}

// For each figure, four losses: the others' and the expert's on the whole event, and those of the
// saved forecast and of `values` by themselves. The server works out a curve's.
function lossesOf({ element, saved }, values) {
  return [...element.querySelectorAll("[data-gain], [data-losses]")].map((figure, outcome, { length }) => {
    if (figure.dataset.losses) return [figure, ...numbers(figure.dataset.losses)];
    const whole = [element.dataset.others, element.dataset.own].map((losses) => numbers(losses)[outcome]);
    return [figure, ...whole, lossOf(saved.values, outcome, length), lossOf(values, outcome, length)];
  });
}

export function showGains(card) {
  const { points, left } = card.element.dataset;
  for (const [figure, others, own, saved, shown] of lossesOf(card, card.values)) {
    const gain = points * (others - own + shareLeft(left) * (saved - shown));
    figure.textContent = card.isValid && !card.isLate ? gainWords(gain) : "";
    figure.className = Math.abs(gain) < 0.05 ? "" : gain < 0 ? "down" : "up";
  }
}

// These values were saved just now, so they hold the share that is left.
export function countAsSaved(card, values) {
  const { dataset } = card.element;
  const losses = lossesOf(card, values).map(([figure, others, own, saved, shown]) => {
    const after = own + shareLeft(dataset.left) * (shown - saved);
    if (figure.dataset.losses) figure.dataset.losses = [others, after, shown, shown].join(" ");
    return after;
  });
  dataset.own = losses.join(" ");
}
