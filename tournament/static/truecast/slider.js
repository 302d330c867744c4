// A slider beside a percentage field. A tap on its track sets it, to a round number. A drag moves it
// from where it stands, so a touch off the handle's centre, or a scroll past it, leaves the value alone.

import { typedPercent } from "./forecast-words.js";

const DRAG_STARTS_AFTER = 6;
const HANDLE_RADIUS = 12;
const TAP_STEP = 5;

export const percentIn = (field) => typedPercent(field.value);

// `onSlide` is called when the slider, and not the keyboard, has set the field.
export function addSlider(field, onSlide) {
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

  function slide(percent) {
    set(percent);
    onSlide();
  }

  let drag = null;
  track.addEventListener("pointerdown", (event) => {
    const box = track.getBoundingClientRect();
    const perPixel = 100 / (box.width - 2 * HANDLE_RADIUS);
    const pointed = (event.clientX - box.left - HANDLE_RADIUS) * perPixel;
    const isOffHandle = Math.abs(pointed - range.value) > HANDLE_RADIUS * perPixel;
    const jumps = isOffHandle || !field.value;
    const isMouse = event.pointerType === "mouse";
    if (jumps && isMouse) slide(pointed);
    drag = { x: event.clientX, y: event.clientY, from: Number(range.value), perPixel };
    // A thumb near the end does not mean certainty.
    if (jumps && !isMouse) drag.tapped = Math.min(99, Math.max(1, Math.round(pointed / TAP_STEP) * TAP_STEP));
    track.setPointerCapture(event.pointerId);
  });
  track.addEventListener("pointermove", (event) => {
    if (!drag) return;
    const across = event.clientX - drag.x;
    drag.hasStarted ||= Math.abs(across) > Math.max(DRAG_STARTS_AFTER, Math.abs(event.clientY - drag.y));
    if (drag.hasStarted) slide(drag.from + across * drag.perPixel);
  });
  // A touch that becomes a scroll is cancelled, and has no pointerup.
  track.addEventListener("pointerup", () => drag?.tapped && !drag.hasStarted && slide(drag.tapped));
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
