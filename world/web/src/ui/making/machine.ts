/** One machine's files and processes, as its programmer sees them. */
import { signal } from "@preact/signals";
import type { Game } from "../../game";
import { Refused } from "../../wire/connection";
import type { EntityId, EntitySnapshot, MachineSnapshot } from "../../wire/generated";
import type { Unsaved } from "./unsaved";

const REFRESH_EVERY_MS = 1000;

export class Machine {
  readonly entity = signal<EntitySnapshot | null>(null);
  readonly snapshot = signal<MachineSnapshot | null>(null);
  /** Why the server will not show it. */
  readonly refusal = signal<string | null>(null);
  /** The open file. `stored` is null for one that the machine does not have. */
  readonly file = signal<{ readonly path: string; readonly stored: string | null } | null>(null);
  private wantedPath: string | null = null;

  constructor(
    private readonly game: Game,
    private readonly id: EntityId,
    private readonly unsaved: Unsaved,
  ) {}

  /** Its unsaved texts, by path. */
  get edits(): Map<string, string> {
    const own = [...this.unsaved.all].filter(([name]) => name.startsWith(this.id));
    return new Map(own.map(([name, text]) => [name.slice(this.id.length), text]));
  }

  get paths(): string[] {
    const stored = this.snapshot.value?.Files.map((file) => file.Path) ?? [];
    return [...new Set([...stored, ...this.edits.keys()])].sort();
  }

  get text(): string {
    const file = this.file.value;
    return file ? (this.edits.get(file.path) ?? file.stored ?? "") : "";
  }

  /** Refreshes while the tab is visible, since no message announces a line of the log. Returns the way to stop. */
  watch(): () => void {
    let isAsking = false;
    const refresh = async () => {
      if (isAsking || document.hidden) return;
      isAsking = true;
      await this.refresh();
      if (!this.file.value) await this.openFirst();
      isAsking = false;
    };
    void refresh();
    const timer = setInterval(refresh, REFRESH_EVERY_MS);
    return () => clearInterval(timer);
  }

  async open(path: string): Promise<void> {
    this.wantedPath = path;
    let stored: string | null = null;
    if (this.isStored(path)) {
      const result = await this.game.attempt({ action: "read_file", Entity: this.id, Path: path });
      if (!result && !this.edits.has(path)) return;
      stored = result?.Text ?? null;
    }
    if (this.wantedPath === path) this.file.value = { path, stored };
  }

  /** A file that is there already is opened, and not emptied. */
  async create(path: string): Promise<boolean> {
    await this.refresh();
    if (!this.paths.includes(path) && !(await this.write(path, ""))) return false;
    await this.open(path);
    return true;
  }

  edit(text: string): void {
    const file = this.file.value;
    if (file) this.unsaved.set(this.id + file.path, text === file.stored ? null : text);
  }

  async save(andRun: boolean): Promise<void> {
    const [path, text] = [this.file.value?.path, this.text];
    if (!path || !(await this.write(path, text))) return;
    if (this.file.value?.path === path) {
      const typedSince = this.text;
      this.file.value = { path, stored: text };
      this.edit(typedSince);
    } else if (this.edits.get(path) === text) this.unsaved.set(this.id + path, null);
    if (!andRun) return;
    await this.game.attempt({ action: "program_entity", Entity: this.id, ScriptPath: path });
    await this.refresh();
  }

  async remove(path: string): Promise<void> {
    if (
      this.isStored(path) &&
      !(await this.game.attempt({ action: "delete_file", Entity: this.id, Path: path }))
    )
      return;
    this.unsaved.set(this.id + path, null);
    await this.refresh();
    this.file.value = null;
    await this.openFirst();
  }

  async stop(pid: number): Promise<void> {
    await this.game.attempt({ action: "stop_script", Entity: this.id, Pid: pid });
    await this.refresh();
  }

  private isStored(path: string): boolean {
    return this.snapshot.value?.Files.some((file) => file.Path === path) ?? false;
  }

  private async write(path: string, text: string): Promise<boolean> {
    const result = await this.game.attempt({ action: "write_file", Entity: this.id, Path: path, Text: text });
    if (result) await this.refresh();
    return result !== null;
  }

  private async openFirst(): Promise<void> {
    const program = this.paths.find((path) => path === this.entity.value?.Components.script?.Path);
    const path = [...this.edits.keys()][0] ?? program ?? this.paths[0];
    if (path && (this.snapshot.value || this.refusal.value)) await this.open(path);
  }

  private async refresh(): Promise<void> {
    try {
      const result = await this.game.connection.act({ action: "inspect_machine", Entity: this.id });
      this.entity.value = result.Entity ?? null;
      this.snapshot.value = result.Machine ?? null;
      this.refusal.value = null;
    } catch (error) {
      if (!(error instanceof Refused)) return;
      this.refusal.value = error.message;
      this.snapshot.value = null;
    }
  }
}

/** The file and line that an error begins with. */
export function placeOfError(error: string): { path: string; line: number } | null {
  const [, path, line] = /(\/[\w./-]+):(\d+):/.exec(error) ?? [];
  return path ? { path, line: Number(line) } : null;
}
