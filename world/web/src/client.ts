import type { Game } from "./game";
import type { Controls } from "./play/controls";
import type { View } from "./view/view";

/** What every panel is handed. */
export interface Client {
  readonly game: Game;
  readonly view: View;
  readonly controls: Controls;
}
