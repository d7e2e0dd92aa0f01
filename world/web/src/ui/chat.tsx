import { signal } from "@preact/signals";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Client } from "../client";
import type { ChatMessage, ChatScope } from "../wire/generated";
import { useAttempt } from "./asking";
import { Refusal } from "./fields";
import { useEmitter } from "./kit";
import { useNames } from "./names";

const MOST_LINES = 200;
const SCOPES: Record<ChatScope, string> = { Public: "Everybody", Local: "Nearby", Direct: "Whisper" };

/** Whether the player is writing a line, and to whom. */
export class Talk {
  readonly isOpen = signal(false);
  readonly scope = signal<ChatScope>("Public");
  readonly to = signal("");
  readonly input = { current: null as HTMLInputElement | null };

  open(): void {
    this.isOpen.value = true;
    this.input.current?.focus();
  }

  close(): void {
    this.isOpen.value = false;
  }

  whisper(loginName: string): void {
    [this.scope.value, this.to.value] = ["Direct", loginName];
    this.open();
  }
}

export function Chat({ client, talk }: { client: Client; talk: Talk }) {
  const [lines, setLines] = useState<readonly { key: number; line: ChatMessage }[]>([]);
  const [log, isAtEnd, isOpen] = [useRef<HTMLDivElement>(null), useRef(true), talk.isOpen.value];
  useEmitter(client.game.connection.received, (line) => {
    if (line.type === "chat")
      setLines((now) => [...now.slice(1 - MOST_LINES), { key: (now.at(-1)?.key ?? 0) + 1, line }]);
  });
  useLayoutEffect(() => {
    if (isAtEnd.current || !isOpen) log.current?.scrollTo(0, log.current.scrollHeight);
  }, [lines, isOpen]);
  return (
    <section class={isOpen ? "chat open" : "chat"} aria-label="Chat">
      <div
        ref={log}
        class="chat-log"
        role="log"
        aria-label="What has been said"
        tabIndex={isOpen && lines.length > 0 ? 0 : -1}
        onScroll={({ currentTarget: { scrollTop, clientHeight, scrollHeight } }) => {
          isAtEnd.current = scrollTop + clientHeight > scrollHeight - 8;
        }}
      >
        {lines.map(({ key, line }) => (
          <Line key={key} client={client} line={line} />
        ))}
      </div>
      <Composer client={client} talk={talk} />
    </section>
  );
}

function Line({ client: { game }, line }: { client: Client; line: ChatMessage }) {
  const names = useNames();
  const kind = line.Entity ? "machine" : line.From === "world" ? "world" : "person";
  const isMine = line.From === game.session.owner.value;
  // A display name proves nothing, so the login name goes beside one that differs.
  const login = kind === "person" && !isMine ? names.loginOf(line.From) : undefined;
  const whisper = isMine ? `to ${line.ToName}` : "whisper";
  const tag = kind === "person" ? { Public: "", Local: "nearby", Direct: whisper }[line.Scope] : kind;
  return (
    <p class={`chat-line from-${kind}`}>
      {tag && <bdi class="tag">{tag}</bdi>} <bdi class="speaker">{line.FromName}</bdi>
      {login && login !== line.FromName && <bdi> ({login})</bdi>}: <bdi>{line.Text}</bdi>
    </p>
  );
}

function Composer({ client: { game, view }, talk }: { client: Client; talk: Talk }) {
  const [[text, setText], { refusal, run }] = [useState(""), useAttempt()];
  const [isOpen, Scope, owner] = [talk.isOpen.value, talk.scope.value, game.session.owner.value];
  useLayoutEffect(() => {
    if (isOpen) talk.input.current?.focus();
  }, [isOpen]);
  if (!isOpen) return null;
  const close = () => {
    talk.close();
    view.stage.canvas.focus();
  };
  const send = async () => {
    const To = Scope === "Direct" ? talk.to.value.trim() : null;
    const isMine = (line: ChatMessage) => line.From === owner && !line.Entity;
    if (text.trim()) await game.connection.ask({ type: "chat_send", Text: text, Scope, To }, "chat", isMine);
    setText("");
    close();
  };
  return (
    <form
      class="card stack"
      onSubmit={(event) => {
        event.preventDefault();
        void run(send);
      }}
      onKeyDown={(event) => {
        if (event.key !== "Escape") return;
        event.preventDefault();
        close();
      }}
    >
      <div class="row">
        <input
          ref={talk.input}
          class="grow"
          aria-label="Message"
          placeholder={owner ? "Say something" : "Enter with a name to speak"}
          autoComplete="off"
          enterKeyHint="send"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <button type="submit" class="primary">
          Say
        </button>
      </div>
      <div class="row">
        <select
          aria-label="Heard by"
          value={Scope}
          onChange={(event) => {
            talk.scope.value = event.currentTarget.value as ChatScope;
          }}
        >
          {Object.entries(SCOPES).map(([scope, label]) => (
            <option key={scope} value={scope}>
              {label}
            </option>
          ))}
        </select>
        {Scope === "Direct" ? (
          <input
            class="grow"
            aria-label="Whisper to"
            placeholder="a login name"
            required
            value={talk.to.value}
            onInput={(event) => {
              talk.to.value = event.currentTarget.value;
            }}
          />
        ) : (
          <span class="grow" />
        )}
        <button type="button" class="quiet" aria-label="Close chat" onClick={close}>
          ✕
        </button>
      </div>
      <Refusal words={refusal} />
    </form>
  );
}
