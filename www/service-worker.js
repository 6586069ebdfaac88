// Keeps one whole deployment for offline use. The build puts DEPLOYMENT, its version and files, in front of this.
// A new deployment is fetched completely before it replaces the old one, so a page never mixes the two.
const worker = /** @type {any} */ (self);
/** @type {{ version: string, files: string[] }} */
// @ts-expect-error The build defines it.
const { version, files } = DEPLOYMENT;
// Other pages may share this origin, so only caches with this prefix are ours.
const PREFIX = `eigenfaces ${worker.registration.scope} `;

/** @typedef {{ request: Request, waitUntil(work: Promise<unknown>): void, respondWith(response: Promise<Response>): void }} Task */

worker.oninstall = (/** @type {Task} */ event) => {
  // Files in assets/ have their hash in their name, so the browser's own copy of one is never stale.
  const requests = files.map((file) => new Request(file, { cache: file.startsWith("assets/") ? "default" : "reload" }));
  event.waitUntil(caches.open(PREFIX + version).then((cache) => cache.addAll(requests)));
};

worker.onactivate = (/** @type {Task} */ event) => {
  const isOld = (/** @type {string} */ name) => name.startsWith(PREFIX) && name !== PREFIX + version;
  const clean = async () => Promise.all((await caches.keys()).filter(isOld).map((name) => caches.delete(name)));
  event.waitUntil(clean().then(() => worker.clients.claim()));
};

worker.onmessage = () => worker.skipWaiting();

worker.onfetch = (/** @type {Task} */ event) => {
  const url = event.request.url.split(/[?#]/)[0];
  const stored = caches.match(url === worker.registration.scope ? "index.html" : url, {
    cacheName: PREFIX + version,
    ignoreVary: true,
  });
  // Some hosts redirect index.html to its folder, and a browser refuses a redirected response for a page.
  event.respondWith(
    stored.then((response) =>
      response?.redirected ? new Response(response.body, response) : (response ?? fetch(event.request)),
    ),
  );
};
