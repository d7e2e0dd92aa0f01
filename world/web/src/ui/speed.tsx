import type { Client } from "../client";

const SPEEDS = [0, 1, 2, 5, 10, 50];

/** The operator's control of the clock. */
export function Speed({ client: { game } }: { client: Client }) {
  const set = (Speed: number) =>
    game.connection
      .ask(
        { type: "simulation_control", Speed },
        "simulation_state",
        (state) => state.Simulation.Speed === Speed,
      )
      .catch((error) => game.report(error));
  return (
    <>
      <div class="row">
        {SPEEDS.map((speed) => (
          <button
            key={speed}
            type="button"
            aria-pressed={speed === game.session.speed.value}
            onClick={() => set(speed)}
          >
            {speed === 0 ? "Pause" : `${speed}×`}
          </button>
        ))}
      </div>
      <p class="faint">This sets the speed of the world for everybody in it.</p>
    </>
  );
}
