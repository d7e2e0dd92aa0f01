import { useState } from "preact/hooks";
import type { Client } from "../client";
import type { Game } from "../game";
import type { Action, AgentSummary } from "../wire/generated";
import { useAnswer } from "./asking";
import { GoTo } from "./go-to";
import { Step } from "./step";

export function Agents({ client }: { client: Client }) {
  const { game } = client;
  const { value: list } = useAnswer(game, () =>
    game.connection.ask({ type: "agent_list_request" }, "agent_list"),
  );
  const [[isCreating, setCreating], agents] = [useState(false), list?.Agents ?? []];
  const brains = game.session.bootstrap.value?.Brains ?? [];
  const mayEmploy = brains.length > 0 && game.session.player.value !== null;
  return (
    <>
      <h3>Agents</h3>
      {agents.length === 0 && (
        <p>{brains.length === 0 ? "This server has no agents." : "No agent is at work."}</p>
      )}
      {agents.length > 0 && (
        <ul class="list" aria-label="Agents">
          {agents.map((agent) => (
            <Agent key={agent.Id} client={client} agent={agent} />
          ))}
        </ul>
      )}
      {mayEmploy && (
        <button type="button" aria-expanded={isCreating} onClick={() => setCreating(!isCreating)}>
          New agent
        </button>
      )}
      {mayEmploy && isCreating && <NewAgent game={game} brains={brains} onClose={() => setCreating(false)} />}
    </>
  );
}

function Agent({ client, agent }: { client: Client; agent: AgentSummary }) {
  const [{ game }, [isDismissing, setDismissing]] = [client, useState(false)];
  return (
    <li class="stack tight">
      <div class="row">
        <span class="grow">
          <bdi>{agent.Name}</bdi>
          <br />
          <span class="faint">{`${agent.Brain} · ${agent.State}`}</span>
        </span>
        {agent.Position && <GoTo client={client} name={agent.Name} at={agent.Position} />}
        {agent.Employer === game.session.owner.value && (
          <button type="button" aria-expanded={isDismissing} onClick={() => setDismissing(!isDismissing)}>
            Dismiss
          </button>
        )}
      </div>
      {agent.Goals.map(({ Name, Completed }, index) => (
        <p key={index}>
          {Completed ? "Done" : "Goal"}: {Name}
        </p>
      ))}
      {agent.Reasoning && <p>{agent.Reasoning}</p>}
      {agent.LastActions.length > 0 && <p class="faint">Lately: {agent.LastActions.join("; ")}</p>}
      {isDismissing && (
        <Step
          verb="Yes, dismiss"
          isGrave
          onSubmit={() => game.perform({ action: "dismiss_agent", Agent: agent.Id })}
          onClose={() => setDismissing(false)}
        >
          <p>Dismiss {agent.Name}?</p>
        </Step>
      )}
    </li>
  );
}

function NewAgent({ game, brains, onClose }: { game: Game; brains: readonly string[]; onClose(): void }) {
  const [[Name, setName], [Brain, setBrain], [goals, setGoals]] = [
    useState(""),
    useState(brains[0] ?? ""),
    useState(""),
  ];
  const Goals = goals
    .split("\n")
    .map((goal) => goal.trim())
    .filter(Boolean);
  const action: Action = { action: "create_agent", Name, Brain, Goals };
  return (
    <Step verb="Create" onSubmit={() => game.perform(action)} onClose={onClose}>
      <label class="field">
        <span>Name</span>
        <input required value={Name} onInput={(event) => setName(event.currentTarget.value)} />
      </label>
      <label class="field">
        <span>Brain</span>
        <select value={Brain} onChange={(event) => setBrain(event.currentTarget.value)}>
          {brains.map((brain) => (
            <option key={brain}>{brain}</option>
          ))}
        </select>
      </label>
      <label class="field">
        <span>Goals, one to a line</span>
        <textarea required rows={3} value={goals} onInput={(event) => setGoals(event.currentTarget.value)} />
      </label>
    </Step>
  );
}
