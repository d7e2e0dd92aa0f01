/** One socket at a time, opened again whenever it drops, with each reply paired to its request. */
import { Emitter } from "../model/emitter";
import type { Action, ActionResultMessage, ClientMessage, ServerMessage } from "./generated";
import { uuid } from "./uuid";
import { Watchdog } from "./watchdog";

type MessageOf<Type> = Extract<ServerMessage, { type: Type }>;

/** The server said no. The message is in its own words. */
export class Refused extends Error {}

/** The request may or may not have been carried out. */
export class Disconnected extends Error {
  constructor() {
    super("The connection to the world is down");
  }
}

interface Waiting {
  isAnswer(message: ServerMessage): boolean;
  resolve(message: ServerMessage): void;
  reject(error: Error): void;
}

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;

export class Connection {
  readonly opened = new Emitter();
  readonly closed = new Emitter<[code: number, reason: string]>();
  /** Every message, answers included, before whoever asked is told. */
  readonly received = new Emitter<[message: ServerMessage]>();
  private socket: WebSocket | null = null;
  private waiting: Waiting[] = [];
  private retryMs = FIRST_RETRY_MS;
  private readonly watchdog = new Watchdog(() => this.lose(0));
  /** An answer is long in coming, though the socket is not yet given up. */
  readonly isOverdue = this.watchdog.isOverdue;

  constructor(private readonly url: string) {}

  get isOpen(): boolean {
    return this.socket?.readyState === WebSocket.OPEN;
  }

  open(): void {
    const socket = new WebSocket(this.url);
    this.socket = socket;
    socket.onopen = () => this.opened.emit();
    socket.onmessage = (event: MessageEvent<string>) => this.receive(JSON.parse(event.data));
    socket.onclose = (event) => this.lose(event.code, event.reason);
    this.watchdog.expectTraffic();
  }

  /** For a message that has no answer. */
  tell(message: ClientMessage): void {
    if (this.isOpen) this.socket?.send(JSON.stringify(message));
  }

  /** `isIt` tells the answer from a message of the same type that came unasked. */
  ask<Type extends ServerMessage["type"]>(
    request: ClientMessage,
    type: Type,
    isIt: (message: MessageOf<Type>) => boolean = () => true,
  ): Promise<MessageOf<Type>> {
    if (!this.isOpen) return Promise.reject(new Disconnected());
    return new Promise((resolve, reject) => {
      const isAnswer = (message: ServerMessage) => message.type === type && isIt(message as MessageOf<Type>);
      if (this.waiting.push({ isAnswer, resolve: resolve as Waiting["resolve"], reject }) === 1)
        this.watchdog.expectTraffic();
      this.tell(request);
    });
  }

  async act(action: Action): Promise<ActionResultMessage> {
    const result = await this.ask(
      { type: "action_request", RequestId: uuid(), Action: action },
      "action_result",
    );
    if (!result.Success) throw new Refused(result.Error ?? "");
    return result;
  }

  /** The server answers in order, so an answer or an error is always the oldest request's. */
  private receive(message: ServerMessage): void {
    this.retryMs = FIRST_RETRY_MS;
    if (message.type === "error") this.waiting.shift()?.reject(new Refused(message.Message));
    else if (this.waiting[0]?.isAnswer(message)) this.waiting.shift()?.resolve(message);
    if (this.waiting.length > 0) this.watchdog.expectTraffic();
    else this.watchdog.rest();
    this.received.emit(message);
  }

  private lose(code: number, reason = ""): void {
    if (!this.socket) return;
    this.watchdog.rest();
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.socket = null;
    for (const request of this.waiting.splice(0)) request.reject(new Disconnected());
    this.closed.emit(code, reason);
    setTimeout(() => this.open(), this.retryMs * (0.5 + Math.random() / 2));
    this.retryMs = Math.min(this.retryMs * 2, LONGEST_RETRY_MS);
  }
}
