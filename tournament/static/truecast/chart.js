// Charts answer the pointer and the arrow keys. It listens on the document, so that a chart which
// a page fetches later answers too.

const make = (tag, className, textContent = "") => Object.assign(document.createElement(tag), { className, textContent });

function pointsOf(plot) {
  plot.points ??= JSON.parse(plot.dataset.points)
    .map(([x, y, series, name, xText, yText]) => ({ x, y, series, name, xText, yText }))
    .sort((a, b) => a.x - b.x);
  return plot.points;
}

function hide(plot) {
  plot.querySelector(".cursor")?.remove();
  plot.shown = null;
}

function show(plot, point) {
  if (!point || point === plot.shown) return;
  plot.shown = point;
  // The series that pass through this place; of a cloud's dots there, only the one pointed at.
  const here = pointsOf(plot).filter((it) => it === point || (it.x === point.x && it.series !== point.series));
  const cursor = plot.querySelector(".cursor") ?? plot.appendChild(Object.assign(make("div", "cursor"), { role: "status" }));
  const tip = make("div", point.x > 50 ? "tip left" : "tip");
  tip.append(make("span", "hint", point.xText), ...(point.name ? [make("span", "name", point.name)] : []));
  const dots = here.map(({ y, series, yText }) => {
    tip.append(make("span", "value", `${series} `));
    tip.lastChild.append(make("strong", "", yText));
    const dot = make("i", "dot");
    dot.style.bottom = `${y}%`;
    return dot;
  });
  cursor.style.setProperty("--x", `${point.x}%`);
  cursor.replaceChildren(...dots, tip);
}

function follow({ target, clientX, clientY }) {
  const plot = target.closest?.(".plot");
  if (!plot) return;
  const box = plot.querySelector("svg").getBoundingClientRect();
  const [x, y] = [(100 * (clientX - box.left)) / box.width, (100 * (box.bottom - clientY)) / box.height];
  const distance = (point) => Math.abs(point.x - x) + Math.abs(point.y - y) / 20;
  show(plot, pointsOf(plot).toSorted((a, b) => distance(a) - distance(b))[0]);
}

function step(event) {
  const plot = event.target.closest?.(".plot");
  if (!plot) return;
  if (event.key === "Escape") return hide(plot);
  const points = pointsOf(plot);
  const { shown } = plot;
  const at = points.indexOf(shown);
  const isShown = (it) => shown && it.x === shown.x && it.series !== shown.series;
  const next = {
    ArrowRight: () => points.slice(at + 1).find((it) => !isShown(it)),
    ArrowLeft: () => points.slice(0, shown ? at : undefined).findLast((it) => !isShown(it)),
    Home: () => points[0],
    End: () => points.at(-1),
  }[event.key];
  if (!next) return;
  event.preventDefault();
  show(plot, next());
}

document.addEventListener("pointermove", follow);
document.addEventListener("pointerdown", follow);
document.addEventListener("keydown", step);
for (const leaving of ["pointerleave", "blur"]) {
  const leave = ({ target, pointerType }) => pointerType !== "touch" && target.matches?.(".plot") && hide(target);
  document.addEventListener(leaving, leave, true);
}
