import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Client } from "../../client";
import type { Vec } from "../../model/space";
import { Chart } from "./chart";
import "./minimap.css";

const NARROWEST_M = 40;
const FIRST_SPAN_M = 160;

/** A square that fills its parent. */
export function Minimap({ client }: { client: Client }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const chart = useRef<Chart | null>(null);
  const [spanM, setSpanM] = useState(FIRST_SPAN_M);
  const place = useSignal("");

  useEffect(() => {
    const made = new Chart(canvas.current as HTMLCanvasElement, client, (middle) => {
      place.value = coordinates(middle);
    });
    chart.current = made;
    return () => made.dispose();
  }, [client]);
  useEffect(() => chart.current?.span(spanM), [client, spanM]);

  return (
    <div class="minimap">
      <canvas
        ref={canvas}
        role="img"
        aria-label={`Map, north up, ${spanM} m across`}
        onClick={(event) =>
          chart.current && client.controls.goTo(chart.current.pointAt(event.clientX, event.clientY))
        }
      />
      <span class="minimap-north" aria-hidden="true">
        N
      </span>
      <div class="minimap-zoom">
        <button
          type="button"
          aria-label="Zoom the map in"
          disabled={spanM <= NARROWEST_M}
          onClick={() => setSpanM(spanM / 2)}
        >
          +
        </button>
        <button
          type="button"
          aria-label="Zoom the map out"
          disabled={spanM >= 2 * client.game.streaming.sightM}
          onClick={() => setSpanM(spanM * 2)}
        >
          −
        </button>
      </div>
      <span class="minimap-place">{place}</span>
    </div>
  );
}

const coordinates = ({ X, Z }: Vec): string => `X ${Math.round(X)}, Z ${Math.round(Z)}`;
