// What the browser keeps for the page: `storage` is "localStorage" or "sessionStorage".

// A browser may refuse storage. What was set then lasts as long as the page.
const fallback = new Map();

export function recall(storage, key) {
  try {
    return window[storage].getItem(`arrayd.${key}`);
  } catch {
    return fallback.get(key) ?? null;
  }
}

export function remember(storage, key, value) {
  try {
    window[storage].setItem(`arrayd.${key}`, value);
  } catch {
    fallback.set(key, value);
  }
}
