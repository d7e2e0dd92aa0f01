/** What hangs over one thing: a line of speech, its readouts and a name. */
import { type Gauge, gaugeAt, readoutsOf } from "../../model/gauges";
import { clamp } from "../../model/space";
import type { Components, Readout } from "../../wire/generated";

const NUMBER = new Intl.NumberFormat(undefined, { maximumFractionDigits: 1 });

export class Label {
  readonly element = box("label");
  /** Null until somebody has looked. */
  isCovered: boolean | null = null;
  /** The frame in which that was found. */
  checkedFrame = -1;
  isCounting = false;
  private written = "";

  write(components: Components, name: string | undefined, speech: string | undefined, ticks: number): void {
    const readings = readoutsOf(components).map(([, readout]) => ({
      readout,
      gauge: gaugeAt(readout, components, ticks),
    }));
    this.isCounting = readings.some(({ gauge }) => gauge.isCounting);
    const rows = readings.map(({ readout, gauge }) => rowOf(readout, gauge));
    const written = JSON.stringify([name, speech, rows]);
    if (written === this.written) return;
    this.written = written;
    this.element.replaceChildren();
    if (speech) this.element.append(box("label-speech", box("label-words", speech)));
    if (rows.length > 0) this.element.append(box("label-readouts", ...rows.map(drawRow)));
    if (name) this.element.append(box("label-name", name));
  }

  /** `nearness` runs from 1 at the eye to 0 where labels are lost. */
  place(at: { x: number; y: number } | null, nearness: number): void {
    const { style } = this.element;
    this.element.hidden = !at || this.isCovered !== false || nearness <= 0;
    if (!at || this.element.hidden) return;
    style.transform = `translate(${at.x.toFixed(1)}px, ${at.y.toFixed(1)}px) translate(-50%, -100%) scale(${0.7 + 0.3 * nearness})`;
    style.opacity = String(Math.min(nearness * 3, 1));
    style.zIndex = String(Math.round(nearness * 1000));
  }
}

interface Row {
  readonly title: string;
  readonly words: string;
  readonly percent: number | null;
  readonly colour: string | null;
}

function rowOf(readout: Readout, { value, full, isCounting }: Gauge): Row {
  const share = readout.Kind === "bar" && value !== null && full ? clamp(value / full, 0, 1) : null;
  let figure = "";
  if (value !== null && readout.Source === "growth") figure = `${Math.floor(value * 100)}%`;
  else if (value !== null) {
    // Tenths that are redrawn once a second are noise, unless they are all that changes.
    const isQuick = isCounting && Math.abs(readout.RatePerSecond ?? 0) >= 1;
    figure =
      NUMBER.format(isQuick ? Math.round(value) || 0 : value) + (readout.Source === "energy" ? " Wh" : "");
  }
  return {
    title: readout.Label ?? "",
    words: readout.Text ?? figure,
    percent: share === null ? null : Math.round(share * 100),
    colour: readout.Colour,
  };
}

function drawRow({ title, words, percent, colour }: Row): HTMLElement {
  const row = box("label-row", box("label-title", title), box("label-value", words));
  // An author's colour marks the row and never its words, which it could make unreadable.
  if (colour) row.style.setProperty("--tint", colour);
  row.classList.toggle("label-tinted", colour !== null && percent === null);
  if (percent !== null) {
    row.style.setProperty("--filled", `${percent}%`);
    row.append(box("label-bar"));
  }
  return row;
}

export function box(className: string, ...children: (Node | string)[]): HTMLElement {
  const element = Object.assign(document.createElement("div"), { className });
  element.append(...children);
  return element;
}
