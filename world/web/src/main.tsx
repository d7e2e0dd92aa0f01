import { render } from "preact";
import type { Client } from "./client";
import { Game } from "./game";
import { Controls } from "./play/controls";
import { App } from "./ui/app";
import { chooseQuality } from "./view/quality";
import { View } from "./view/view";
import "./ui/base.css";

declare global {
  interface Window {
    /** For tests and the console. It is no public interface. */
    stillworld: Client;
  }
}

function start(canvas: HTMLCanvasElement, panels: HTMLElement): void {
  const quality = chooseQuality();
  // Relative, so that the world can be served under a proxy's prefix.
  const game = new Game(new URL("ws", location.href).href.replace(/^http/, "ws"), quality.sightM);
  const view = new View(canvas, quality, game);
  window.stillworld = { game, view, controls: new Controls(game, view) };
  panels.replaceChildren();
  render(<App client={window.stillworld} />, panels);
  game.connection.open();
}

const panels = document.getElementById("panels") as HTMLElement;
try {
  start(document.getElementById("world") as HTMLCanvasElement, panels);
} catch (error) {
  const words = document.createElement("p");
  words.textContent = `This browser cannot draw the world, which needs WebGL 2. ${error}`;
  // Under the title, which keeps the links to the pages that need no drawing.
  (panels.querySelector("h1") ?? panels).after(words);
  throw error;
}
