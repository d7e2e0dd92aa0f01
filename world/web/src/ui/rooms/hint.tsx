import type { Controls } from "../../play/controls";

/** Beside the pointer, what a click there would do. */
export function Hint({ controls }: { controls: Controls }) {
  const pointed = controls.pointing.pointed.value;
  if (!pointed) return null;
  const { x, y } = pointed.spot;
  const side = x < innerWidth / 2 ? { left: `${x + 14}px` } : { right: `${innerWidth - x + 6}px` };
  return (
    <p class="sign pointer-hint" role="tooltip" style={{ ...side, top: `${y + 14}px` }}>
      {pointed.deed.label} <kbd>F</kbd>
    </p>
  );
}
