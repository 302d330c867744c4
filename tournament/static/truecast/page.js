// What every page does with JavaScript. Each works without it.

import "./chart.js";

const zone = encodeURIComponent(Intl.DateTimeFormat().resolvedOptions().timeZone);
if (!document.cookie.split("; ").includes(`zone=${zone}`)) {
  // From the next page on, the server writes times in the reader's zone.
  document.cookie = `zone=${zone}; path=/; max-age=31536000; samesite=lax`;
  const { lang } = document.documentElement;
  const local = new Intl.DateTimeFormat(lang === "en" ? "en-GB" : lang, {
    day: "numeric", month: "short", year: "numeric",
    hour: "2-digit", minute: "2-digit", timeZoneName: "short",
  });
  for (const time of document.querySelectorAll("time")) {
    time.textContent = local.format(new Date(time.dateTime));
  }
}

for (const button of document.querySelectorAll("[data-copy]")) {
  const input = button.previousElementSibling;
  input.addEventListener("focus", () => input.select());
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(input.value);
    button.textContent = button.dataset.copy;
  });
}

// A page that waits for background work reloads when that has moved on, unless it is being used.
const waitingText = (page) => [...page.querySelectorAll("[data-refresh]")].map((part) => part.textContent).join();
let isInUse = false;
document.addEventListener("input", () => (isInUse = true));

async function reloadWhenChanged(delay) {
  await new Promise((resolve) => setTimeout(resolve, delay));
  const html = await (await fetch(location.href, { headers: { "Truecast-Refresh": "1" } })).text();
  const isSame = waitingText(new DOMParser().parseFromString(html, "text/html")) === waitingText(document);
  if (isSame) reloadWhenChanged(Math.min(delay * 1.3, 30000));
  else if (!isInUse) location.reload();
}
if (waitingText(document)) reloadWhenChanged(1000);

// The server does a form once however often it is sent. This spares the second click its notice.
const DOUBLE_CLICK_MS = 2000;
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post" || event.defaultPrevented) return;
  if (event.timeStamp - form.sentAt < DOUBLE_CLICK_MS) event.preventDefault();
  else form.sentAt = event.timeStamp;
});
addEventListener("pageshow", () => [...document.forms].forEach((form) => delete form.sentAt));

// A field that the browser refuses may be folded away, where it could not be focused.
document.addEventListener("invalid", ({ target }) => {
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}, true);

// On a phone the tabs scroll sideways, and the present one may start out of sight.
for (const current of document.querySelectorAll(":is(.tabs, .switch) [aria-current]")) {
  const bar = current.closest("nav");
  bar.scrollLeft = current.offsetLeft - bar.offsetLeft - bar.clientWidth / 3;
}
