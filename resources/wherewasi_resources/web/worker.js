// Keeps the page's own files, so that it opens offline. It never touches the journal's routes.

const CACHE = "wherewasi page";
const FILES = [
  "./", "activity.js", "addresses.js", "alerts.js", "api.js", "asides.js", "band.js", "branch-names.js",
  "card-parts.js", "card.css", "card.js", "controls.css", "device.js", "dom.js", "entry.js", "files.js",
  "frame.css", "frame.js", "icon-192.png", "jot.js", "keeping.js", "lists.css", "loading.js", "main.js",
  "manifest.json", "namesakes.js", "outbox.js", "pairing.js", "passages.js", "projects.js", "search.js",
  "symbols.js", "theme.css", "unsent.js", "wording.js",
].map((name) => new URL(name, location).href);
// A sleeping machine refuses nothing: it is only silent.
const SILENCE_MS = 2500;

/** All or none, so that two releases are never mixed. An unchanged file costs only its ETag. */
async function renew() {
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES);
}

async function dropFormerFiles() {
  const cache = await caches.open(CACHE);
  const former = (await cache.keys()).filter(({ url }) => !FILES.includes(url));
  await Promise.all(former.map((request) => cache.delete(request)));
}

async function answer(event, address) {
  if (event.request.mode === "navigate") {
    const renewal = renew().catch(() => {});
    event.waitUntil(renewal);
    await Promise.race([renewal, new Promise((resolve) => setTimeout(resolve, SILENCE_MS))]);
  }
  return (await caches.match(address, { cacheName: CACHE, ignoreVary: true })) ?? fetch(event.request);
}

addEventListener("install", (event) => event.waitUntil(renew().then(() => skipWaiting())));
addEventListener("activate", (event) => event.waitUntil(dropFormerFiles().then(() => clients.claim())));
addEventListener("fetch", (event) => {
  const [address] = event.request.url.split(/[?#]/);
  if (event.request.method === "GET" && FILES.includes(address)) event.respondWith(answer(event, address));
});
