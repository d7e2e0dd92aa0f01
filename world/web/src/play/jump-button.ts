/** The right thumb's button, which the style sheet shows only on a touch screen. */
import "./jump-button.css";

export function addJumpButton(canvas: HTMLCanvasElement, jump: () => void): void {
  const button = document.createElement("button");
  button.type = "button";
  button.className = "jump-button";
  button.textContent = "Jump";
  // A click comes only on release, and not at all while the other thumb is on the stick.
  button.addEventListener("pointerdown", jump);
  button.addEventListener("click", ({ detail }) => detail === 0 && jump());
  button.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.after(button);
}
