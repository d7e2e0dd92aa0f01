"""Questions that wait for one person's answer, until they expire in simulated time."""

from collections.abc import Callable, Mapping
from typing import Any

from protocol.actions import Action, AnswerPrompt
from protocol.codec import from_plain
from protocol.limits import TICKS_PER_SECOND
from protocol.problems import WireError, choices, quoted
from protocol.snapshots import InputField, PromptChoice, PromptSnapshot
from protocol.values import EMPTY_ID, EntityId, InputFieldKind, OwnerId, Permission, PromptId
from world.core.outcome import Actor, Outcome, Refusal
from world.core.records import Event, Prompt
from world.core.world import World
from world.rules.accounts import agent_of, somebody_of
from world.rules.authority import require_account, require_party
from world.rules.signals import address
from world.rules.visitors import require_lately_used

EXPIRY_ALARM = "prompt"
YES, NO = "yes", "no"
MOST_ASKED_BY_ONE = 32
MOST_ASKED_OF_ONE_BY_ONE = 8
LONGEST_VALUE_CHARS = 500

Answerer = Callable[[World, Prompt, Any, str, dict[str, str]], None]
"""Carries out an answer to the kind of action that raised the prompt. A refusal leaves the prompt waiting."""


def ask(
    world: World,
    actor: Actor,
    to: OwnerId,
    question: str,
    cause: Action,
    topic: str,
    lasts_s: float,
    needs: tuple[InputField, ...] = (),
    options: tuple[PromptChoice, ...] = (PromptChoice(YES, "Yes"), PromptChoice(NO, "No")),
) -> Prompt:
    """Asking again on the same topic withdraws the earlier question, so a late yes cannot mean the new one."""
    asker, waiting = require_party(actor), []
    if actor.machine:
        require_lately_used(world, actor.machine, to)
        from_ = actor.machine
        from_name = world.entities.design(world.entities.require(from_)).name
    else:
        somebody = somebody_of(world, asker)
        from_ = (somebody and somebody.body) or EntityId(EMPTY_ID)
        from_name = somebody.name if somebody else asker
    for earlier in world.store.prompts_by(actor.party):
        if (earlier.to, earlier.topic, type(earlier.cause)) == (to, topic, type(cause)):
            _withdraw(world, earlier.id)
        else:
            waiting.append(earlier.to)
    if len(waiting) >= MOST_ASKED_BY_ONE or waiting.count(to) >= MOST_ASKED_OF_ONE_BY_ONE:
        raise Refusal(
            f"{'a machine' if actor.machine else 'an account'} may have {MOST_ASKED_BY_ONE} questions waiting, "
            f"and {MOST_ASKED_OF_ONE_BY_ONE} with any one person; wait for an answer"
        )
    prompt = Prompt(
        id=PromptId(world.new_id()),
        asker=asker,
        to=to,
        topic=topic,
        cause=cause,
        from_=from_,
        from_name=from_name,
        question=question,
        options=options,
        needs=needs,
        expires_ticks=world.now + round(lasts_s * TICKS_PER_SECOND),
        machine=actor.machine,
    )
    world.put_prompt(prompt.id, prompt)
    world.schedule.set(EXPIRY_ALARM, EntityId(prompt.id), prompt.expires_ticks)
    if agent := agent_of(world, to):
        address(world, agent, asker, f"You are asked: {question}", "prompt", _for_scripts(prompt))
    return prompt


def answering(answerers: Mapping[type[Action], Answerer]) -> Callable[[World, Actor, AnswerPrompt], Outcome]:
    def answer_prompt(world: World, actor: Actor, action: AnswerPrompt) -> Outcome:
        owner, prompt = require_account(actor), world.store.prompt(action.prompt)
        if prompt is None or prompt.to != owner:
            raise Refusal(f"no prompt {action.prompt} is waiting for your answer; it may have expired")
        names = [choice.name for choice in prompt.options]
        if action.option not in names:
            raise Refusal(f"Option cannot be {quoted(action.option)}; {choices(action.option, names)}")
        values = _filled_in(prompt, action.values, may_be_blank=action.option != names[0])
        _withdraw(world, prompt.id)
        answerers[type(prompt.cause)](world, prompt, prompt.cause, action.option, values)
        return Outcome()

    return answer_prompt


def expire(world: World, event: Event) -> None:
    world.put_prompt(PromptId(event.entity), None)


def waiting_for(world: World, actor: Actor) -> tuple[PromptSnapshot, ...]:
    prompts = world.store.prompts_to(actor.owner) if actor.owner else []
    return tuple(prompt.snapshot(world.now) for prompt in prompts)


def _for_scripts(prompt: Prompt) -> dict[str, Any]:
    return {
        "id": prompt.id,
        "from": prompt.from_,
        "name": prompt.from_name,
        "question": prompt.question,
        "options": [option.name for option in prompt.options],
        "fields": [field.name for field in prompt.needs],
    }


def _withdraw(world: World, prompt: PromptId) -> None:
    world.put_prompt(prompt, None)
    world.schedule.cancel(EXPIRY_ALARM, EntityId(prompt))


def _filled_in(prompt: Prompt, given: Mapping[str, str], *, may_be_blank: bool) -> dict[str, str]:
    """Each field's value, checked against its kind. One that is left out keeps what was filled in for it.

    The fields are for the first option, so that nobody has to fill them in to say no.
    """
    fields = {field.name.lower(): field for field in prompt.needs}
    values = {field.name: field.value for field in prompt.needs}
    for name, text in given.items():
        if name.lower() not in fields:
            known = choices(name, (field.name for field in prompt.needs))
            raise Refusal(f"Values has an unknown field {quoted(name)}; {known}")
        values[fields[name.lower()].name] = text
    wanted = [field for field in prompt.needs if values[field.name] or not may_be_blank]
    return {field.name: _checked(field, values[field.name]) for field in wanted}


def _checked(field: InputField, text: str | None) -> str:
    subject = f"Values.{field.name}"
    if text is None:
        raise Refusal(f"{subject} is required")
    if len(text) > LONGEST_VALUE_CHARS:
        raise Refusal(f"{subject} has {len(text):,} characters, and the limit is {LONGEST_VALUE_CHARS}")
    try:
        if field.kind == InputFieldKind.PERMISSIONS:
            return str(from_plain(text, Permission))
        return str(int(text)) if field.kind == InputFieldKind.INTEGER else text
    except WireError as error:
        raise Refusal("\n".join(error.lines(subject))) from None
    except ValueError:
        raise Refusal(f"{subject} must be a whole number, not {quoted(text)}") from None
