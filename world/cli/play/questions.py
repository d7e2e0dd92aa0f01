"""The prompts that wait for a person's answer."""

from collections.abc import Sequence

from protocol import messages
from protocol.actions import AnswerPrompt
from protocol.client import Client
from protocol.snapshots import PromptSnapshot
from world.cli.play import prose
from world.cli.play.screen import Screen
from world.cli.play.words import Mistake, choose

_MOST_QUESTIONS = 16


class Questions:
    def __init__(self, client: Client, screen: Screen) -> None:
        self._client, self._show = client, screen.show
        self._waiting: list[PromptSnapshot] = []

    @property
    def latest(self) -> PromptSnapshot | None:
        return self._waiting[-1] if self._waiting else None

    async def ask_those_left_open(self) -> None:
        for prompt in await self._open():
            if len(prompt.options) > 1 or prompt.needs:
                self.ask(prompt)

    def ask(self, prompt: PromptSnapshot) -> None:
        if all(prompt.id != known.id for known in self._waiting):
            # A machine's new question takes the place of its last.
            others = [known for known in self._waiting if known.from_ != prompt.from_]
            self._waiting = [*others, prompt][-_MOST_QUESTIONS:]
            self._show(*prose.question(prompt))

    async def answer(self, typed: str) -> None:
        if not self._waiting:
            raise Mistake("Nobody has asked you anything.")
        prompt = self._waiting[-1]
        choice, _, rest = typed.partition(" ") if prompt.needs else (typed, "", "")
        numbered = {str(number): option for number, option in enumerate(prompt.options, 1)}
        if not (option := numbered.get(choice) or choose(choice, ((it.label, it) for it in prompt.options))):
            self._show(*prose.question(prompt))
            return
        values = [value.strip() for value in rest.split(",", len(prompt.needs) - 1)]
        filled = {need.name: need.value or "" for need in prompt.needs}
        filled.update((need.name, value) for need, value in zip(prompt.needs, values, strict=False) if value)
        try:
            if following := (await self._client.act(AnswerPrompt(prompt.id, option.name, filled))).prompt:
                self.ask(following)
        finally:
            still_open = {it.id for it in await self._open()}
            self._waiting = [it for it in self._waiting if it.id in still_open]
        if not self._waiting:
            self._show("Done.")
        elif self._waiting[-1].id != prompt.id and len(self._waiting) > 1:
            self._show(*prose.question(self._waiting[-1]))

    async def _open(self) -> Sequence[PromptSnapshot]:
        return (await self._client.ask(messages.PromptListRequest(), messages.PromptList)).prompts
