/** Line drawings on a grid of 20. */
const ICONS = {
  Build: "M3 10l7-7 7 7M5 8.5V17h10V8.5M8.5 17v-5h3v5",
  Goods: "M3 6.5L10 3l7 3.5v7L10 17l-7-3.5zM3 6.5l7 3.5 7-3.5M10 10v7",
  Land: "M6 17V3l9 3.5L6 10M3 17h8",
  Players:
    "M10 6.5a2.5 2.5 0 1 1-5 0 2.5 2.5 0 0 1 5 0M2.5 16.5a5 5 0 0 1 10 0M13 4.2a2.5 2.5 0 0 1 0 4.6M14.5 12a5 5 0 0 1 3 4.5",
  Chat: "M3 4h14v9H9l-4 4v-4H3z",
  Map: "M3 5l4.5-2 5 2L17 3v12l-4.5 2-5-2L3 17zM7.5 3v12M12.5 5v12",
  Speed: "M17 10a7 7 0 1 1-14 0 7 7 0 0 1 14 0M10 6v4l3 2",
  Account: "M13 6.5a3 3 0 1 1-6 0 3 3 0 0 1 6 0M4 17.5a6 5.5 0 0 1 12 0",
  Controls: "M6.5 7a3.5 3.5 0 1 1 5 3.2c-1 .5-1.5 1.2-1.5 2.5M10 16v.5",
};

export interface Tool {
  readonly name: keyof typeof ICONS;
  readonly key?: string;
  readonly isOn?: boolean;
  press(): void;
}

export function Toolbar({ tools, world }: { tools: readonly Tool[]; world: HTMLElement }) {
  return (
    <nav class="card toolbar" aria-label="Panels">
      {tools.map(({ name, key, isOn, press }) => (
        <button
          key={name}
          type="button"
          class="quiet"
          title={key ? `${name} (${key})` : name}
          aria-label={name}
          aria-keyshortcuts={key}
          aria-expanded={isOn}
          onClick={(event) => {
            // After a click, Enter is for chat and must not press this again.
            if (event.detail > 0) world.focus();
            press();
          }}
        >
          <svg viewBox="0 0 20 20" aria-hidden="true">
            <path d={ICONS[name]} />
          </svg>
          <span>{name}</span>
        </button>
      ))}
    </nav>
  );
}
