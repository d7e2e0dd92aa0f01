/** What the browser keeps between visits. Storage can be switched off, and then it lasts as long as the page. */
type Place = "localStorage" | "sessionStorage";

const inMemory = new Map<string, string | null>();

export function recall(key: string, place: Place = "localStorage"): string | null {
  if (inMemory.has(key)) return inMemory.get(key) ?? null;
  try {
    return window[place].getItem(`stillworld.${key}`);
  } catch {
    return null;
  }
}

export function keep(key: string, value: string | null, place: Place = "localStorage"): void {
  try {
    if (value === null) window[place].removeItem(`stillworld.${key}`);
    else window[place].setItem(`stillworld.${key}`, value);
    inMemory.delete(key);
  } catch {
    inMemory.set(key, value);
  }
}
