export class Emitter<T extends unknown[] = []> {
  private readonly listeners = new Set<(...values: T) => void>();

  /** Returns the function that stops listening. */
  on(listener: (...values: T) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  emit(...values: T): void {
    for (const listener of this.listeners) listener(...values);
  }
}
