// What was typed and not saved, kept in this browser. It is encrypted with a key that only its
// account's pages carry. A site on plain http cannot encrypt, so there it lasts as long as the tab.

const IV_BYTES = 12;
const { subtle } = crypto;
const storage = subtle ? localStorage : sessionStorage;
const bytesOf = (text) => Uint8Array.from(text, (character) => character.charCodeAt());
const textOf = (bytes) => Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");

export function draftsOf(secret, tournament) {
  const key = subtle?.importKey("raw", bytesOf(secret.slice(32)), "AES-GCM", false, ["encrypt", "decrypt"]);
  const nameOf = (event) => `draft/${secret.slice(0, 16)}/${tournament}/${event}`;
  let writing = Promise.resolve();

  async function seal(text) {
    const iv = crypto.getRandomValues(new Uint8Array(IV_BYTES));
    const sealed = await subtle.encrypt({ name: "AES-GCM", iv }, await key, new TextEncoder().encode(text));
    return btoa(textOf(iv) + textOf(new Uint8Array(sealed)));
  }

  async function unseal(stored) {
    const bytes = bytesOf(atob(stored));
    const algorithm = { name: "AES-GCM", iv: bytes.slice(0, IV_BYTES) };
    return new TextDecoder().decode(await subtle.decrypt(algorithm, await key, bytes.slice(IV_BYTES)));
  }

  async function write(event, draft) {
    if (!draft) return storage.removeItem(nameOf(event));
    const text = JSON.stringify(draft);
    storage.setItem(nameOf(event), subtle ? await seal(text) : text);
  }

  return {
    // In turn, or a slow write could bring back a draft that has been saved since.
    keep: (event, draft) => (writing = writing.finally(() => write(event, draft))),
    async find(event) {
      const stored = storage.getItem(nameOf(event));
      return stored && JSON.parse(subtle ? await unseal(stored) : stored);
    },
  };
}
