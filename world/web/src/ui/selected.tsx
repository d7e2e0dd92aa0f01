/** The selected thing, and all that can be done with it. */
import { useEffect, useState } from "preact/hooks";
import type { Client } from "../client";
import type { Action, EntityId, EntitySnapshot, Process } from "../wire/generated";
import { Access } from "./access";
import { Affordances } from "./affordances";
import { Aiming, type Errand } from "./aiming";
import { useAnswer } from "./asking";
import { Refusal } from "./fields";
import { Inventory, stacksOf } from "./goods";
import { Panel, useEmitter, useEntity, useRedraw } from "./kit";
import { useNames } from "./names";
import { permissionsIn } from "./needs";
import { Readouts } from "./readouts";
import { Features } from "./rooms/features";
import { FloorPlan } from "./rooms/floor-plan";

export function Selected({ client }: { client: Client }) {
  const { game } = client;
  const id = game.selected.value;
  const [entity, redraw] = [useEntity(game, id), useRedraw()];
  const close = () => {
    game.selected.value = null;
  };
  useEmitter(
    game.designs.arrived,
    (design) => design.Id === entity?.Components.visual?.Blueprint && redraw(),
  );
  useEffect(() => {
    if (id && !entity && game.selected.value === id) close();
  }, [id, entity]);
  if (!entity) return null;
  return (
    <Panel title={game.designs.of(entity)?.Name ?? entity.Type} class="selected" onClose={close}>
      <Thing key={entity.Id} client={client} entity={entity} />
    </Panel>
  );
}

function Thing({ client, entity }: { client: Client; entity: EntitySnapshot }) {
  const [{ game, controls }, { inventory, computer, physics, movement }] = [client, entity.Components];
  const [[errand, setErrand], names] = [useState<Errand | null>(null), useNames()];
  const { value: inspected, refusal } = useAnswer(
    game,
    () => game.connection.act({ action: "inspect_entity", Entity: entity.Id }),
    [entity],
  );
  const isSignedIn = game.session.owner.value !== null;
  const may = (permission: string) =>
    isSignedIn && permissionsIn(inspected?.Permissions).includes(permission);
  const press = async (action: Action) => {
    if (action.action !== "board_entity") return controls.hotspots.send(action);
    const hasFallenShort = game.body && !(await controls.approach(entity.Id, true));
    // Somebody who has walked off has changed their mind. Anybody else is told why by the server.
    if (hasFallenShort && game.body?.Components.journey) return;
    // Its panel would cover the view, and ask about it at every turn of the wheel.
    if (await game.attempt(action)) game.selected.value = null;
  };
  const errands = [physics && ("Throw" as const), movement && ("Send" as const)].filter(
    (each) => each !== undefined,
  );
  const Visiting = may("Control") && entity.Id !== game.session.bodyId.value && errands.length > 0 && (
    <>
      {errands.map((each) => (
        <button
          key={each}
          type="button"
          aria-pressed={errand === each}
          onClick={() => setErrand(errand === each ? null : each)}
        >
          {each === "Send" ? "Send somewhere" : each}
        </button>
      ))}
      {errand && (
        <Aiming
          key={errand}
          client={client}
          entity={entity}
          errand={errand}
          onClose={() => setErrand((now) => (now === errand ? null : now))}
        />
      )}
    </>
  );
  const Building = may("Program") && computer && <EditScripts client={client} machine={entity.Id} />;
  return (
    <>
      <p class="faint">
        {entity.Owner === game.session.owner.value ? "Yours" : `Belongs to ${names.describe(entity.Owner)}`}
      </p>
      <Readouts game={game} entity={entity} />
      <Refusal words={refusal} />
      <FloorPlan client={client} building={entity} />
      <Affordances
        game={game}
        offered={inspected?.Affordances ?? []}
        stacks={[...new Set([...stacksOf(entity), ...stacksOf(game.body)])]}
        press={press}
        extras={{ Visiting, Building }}
      />
      <Features features={inspected?.Features?.filter(({ Visible }) => Visible) ?? []} />
      {!isSignedIn && <p>Enter with a name to use things.</p>}
      {inventory && <Inventory inventory={inventory} title="Goods" />}
      {computer && computer.Processes.length > 0 && <Processes processes={computer.Processes} />}
      {inspected?.Grants && <Access inspected={inspected} />}
      <p class="faint identity">
        Id <code>{entity.Id}</code>
      </p>
    </>
  );
}

function EditScripts({ client: { game }, machine }: { client: Client; machine: EntityId }) {
  const edit = () => {
    game.programming.value = machine;
  };
  return (
    <button type="button" onClick={edit}>
      Edit scripts
    </button>
  );
}

function Processes({ processes }: { processes: readonly Process[] }) {
  return (
    <div class="stack tight">
      <h3>Processes</h3>
      <ul class="list" aria-label="Processes">
        {processes.map(({ Pid, ScriptPath, State, LastError }) => (
          <li key={Pid} class="pair">
            <code>{ScriptPath}</code> <span class="faint">{State}</span>
            {LastError && <code class="refusal">{LastError}</code>}
          </li>
        ))}
      </ul>
    </div>
  );
}
