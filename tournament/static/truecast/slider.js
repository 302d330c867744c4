// A slider beside a percentage field. A finger moves it only by dragging sideways, from where it
// stands, so a touch off the handle's centre, or a scroll past it, leaves the value alone.

const DRAG_STARTS_AFTER = 6;
const HANDLE_RADIUS = 12;

export const percentIn = (field) => parseFloat(field.value.replace(",", "."));

export function addSlider(field) {
  const track = Object.assign(document.createElement("div"), { className: "slider" });
  const range = Object.assign(document.createElement("input"), { type: "range" });
  // The field is the control for keyboards and screen readers; arrow keys step it.
  range.tabIndex = -1;
  range.ariaHidden = "true";
  track.append(range);
  field.parentElement.before(track);

  function follow() {
    const isEmpty = Number.isNaN(percentIn(field));
    range.value = isEmpty ? 50 : percentIn(field);
    track.classList.toggle("untouched", isEmpty);
    range.style.setProperty("--share", `${range.value}%`);
  }

  function set(percent) {
    field.value = Math.round(Math.min(100, Math.max(0, percent)));
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  let drag = null;
  track.addEventListener("pointerdown", (event) => {
    const box = track.getBoundingClientRect();
    const perPixel = 100 / (box.width - 2 * HANDLE_RADIUS);
    const pointed = (event.clientX - box.left - HANDLE_RADIUS) * perPixel;
    const isOffHandle = Math.abs(pointed - range.value) > HANDLE_RADIUS * perPixel;
    if (event.pointerType === "mouse" && (isOffHandle || !field.value)) set(pointed);
    drag = { x: event.clientX, y: event.clientY, from: Number(range.value), perPixel };
    track.setPointerCapture(event.pointerId);
  });
  track.addEventListener("pointermove", (event) => {
    if (!drag) return;
    const across = event.clientX - drag.x;
    drag.hasStarted ||= Math.abs(across) > Math.max(DRAG_STARTS_AFTER, Math.abs(event.clientY - drag.y));
    if (drag.hasStarted) set(drag.from + across * drag.perPixel);
  });
  track.addEventListener("lostpointercapture", () => (drag = null));

  field.addEventListener("keydown", (event) => {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (step) {
      event.preventDefault();
      set(Number(range.value) + step);
    }
  });
  field.addEventListener("input", follow);
  follow();
}
