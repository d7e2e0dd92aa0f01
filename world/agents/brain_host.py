"""One event of a Lua brain: it acts as the agent, through the agent's body, and all that it asks for is noted."""

from collections.abc import Sequence
from functools import cached_property

from attrs import evolve

from lua.sandbox import Plain
from protocol.problems import quoted
from world.agents.thoughts import action_line, note_thought
from world.core.entity import Entity
from world.core.outcome import Actor, Refusal
from world.core.records import Agent
from world.machines.host import Call
from world.rules.accounts import agent_of, body_of
from world.rules.signals import THINK, post

# Functions that only read, or only keep the brain's own books, are not actions.
_ACTIONS = frozenset(
    {
        *(f"world.{name}" for name in ("move", "navigate", "stop", "teleport", "throw", "fell", "say")),
        *(f"world.{name}" for name in ("setPart", "setReadout", "transfer", "exchange", "offer")),
        *(f"agent.{name}" for name in ("create_blueprint", "build", "act")),
    }
)


class BrainCall(Call):
    @cached_property
    def actor(self) -> Actor:
        return Actor(self.program.owner)

    @cached_property
    def actions(self) -> list[str]:
        return []

    @property
    def agent(self) -> Agent:
        """As it is now."""
        agent = agent_of(self.world, self.program.owner)
        assert agent is not None, "a home goes with its agent"
        return agent

    @property
    def itself(self) -> Entity:
        body = body_of(self.world, self.program.owner)
        if body is None:
            raise Refusal('the agent has no body; agent.act("take_body") gives it one')
        return body

    def keep_agent(self, agent: Agent) -> None:
        with self.world.step():
            self.world.put_agent(agent.id, agent)

    def call(self, name: str, arguments: list[Plain]) -> Sequence[Plain]:
        results = super().call(name, arguments)
        if name in _ACTIONS:
            what = f"{name.partition('.')[2]}({', '.join(map(_briefly, arguments[:4]))})"
            self.actions.append(action_line(what, str(results[1]) if results[0] is None else None))
        return results

    def listen(self, event: str) -> None:
        if event == THINK and event not in self.listens and self.program.listens is None:
            # A new process has its first thought at once. One that is only restarted keeps its appointment.
            self.keep_agent(evolve(self.agent, is_finished=False))
            with self.world.step():
                post(self.world, self.program, THINK, THINK)
        super().listen(event)

    def conclude(self, error: str | None) -> None:
        super().conclude(error)
        if error is not None:
            note_thought(self.world, self.agent, [f"{action}, then undone" for action in self.actions], error)
        elif self.event or self.actions:
            # Overhearing something and doing nothing about it leaves the last real thought on show.
            agent, is_idle = self.agent, self.event != THINK and not self.actions
            failure = agent.failure if is_idle and self.event == "chat" else None
            note_thought(self.world, agent, agent.last_actions if is_idle else self.actions, failure)


def _briefly(value: Plain) -> str:
    if isinstance(value, dict):
        value = value.get("name") or "…"
    if isinstance(value, str):
        return quoted(value)
    return (
        f"{value:.6g}" if isinstance(value, float) else "…" if isinstance(value, list) else str(value).lower()
    )
