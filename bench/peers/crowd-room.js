import { ClientState, Room } from "@colyseus/core";
import { StateView, schema } from "@colyseus/schema";

const TICK_MS = 50;
const CHUNK_M = 128;
const WALK_M_PER_S = 1.4;

const Body = schema({ x: "float32", z: "float32" });
const State = schema({ bodies: { map: Body, view: true } });

/** @typedef {import("@colyseus/core").Client} Client */
/** @typedef {{x: number, z: number}} Place */
/** @typedef {Place & {view: StateView}} Chunk Its view holds everybody in the 3 × 3 around it. */

class Walker {
  /** @type {Place | undefined} */
  destination;
  /** @type {Chunk | undefined} Where the last patch had it. */
  chunk;

  /**
   * @param {Client} client
   * @param {InstanceType<typeof Body>} body
   */
  constructor(client, body) {
    this.client = client;
    this.body = body;
  }

  /** @param {number} stepM */
  advance(stepM) {
    const { body, destination } = this;
    if (destination === undefined) return;
    const [east, north] = [destination.x - body.x, destination.z - body.z];
    const share = Math.min(1, stepM / Math.sqrt(east * east + north * north));
    body.x += east * share;
    body.z += north * share;
    if (share === 1) this.destination = undefined;
  }
}

/**
 * Steps every walker in a straight line, with no ground or obstacles, and sends each the 3 × 3 chunks around it.
 * Each view costs a pass over all that has changed, so all who stand in a chunk share one.
 */
export class CrowdRoom extends Room {
  /** @override */
  state = new State();
  /** @type {Map<Client, Walker>} */
  #walkers = new Map();
  /** @type {Map<string, Chunk>} */
  #chunks = new Map();

  /** @override */
  onCreate() {
    this.patchRate = TICK_MS;
    this.setSimulationInterval((elapsedMs) => {
      for (const walker of this.#walkers.values()) walker.advance((WALK_M_PER_S * elapsedMs) / 1000);
    }, TICK_MS);
    this.onMessage("catch up", (client) => client.send("caught up", undefined, { afterNextPatch: true }));
    this.onMessage("walk", (client, /** @type {Place} */ destination) => {
      const walker = this.#walkers.get(client);
      if (walker) walker.destination = destination;
    });
  }

  /**
   * @override
   * @param {Client} client
   * @param {Place} start
   */
  onJoin(client, { x, z }) {
    const body = new Body({ x, z });
    this.state.bodies.set(client.sessionId, body);
    this.#walkers.set(client, new Walker(client, body));
  }

  /** @override */
  broadcastPatch() {
    const crossings = this.#crossings();
    for (const [walker, chunk] of crossings) {
      walker.client.view = this.#bridgingView(walker.chunk, chunk, crossings);
    }
    for (const [walker, chunk] of crossings) this.#relist(walker, chunk);
    const hasChanges = super.broadcastPatch();
    for (const [walker, chunk] of crossings) {
      // Those of a view that nobody had were never sent.
      chunk.view.changes.clear();
      walker.client.view = chunk.view;
    }
    return hasChanges;
  }

  /** Who is now in another chunk, and in which. */
  #crossings() {
    /** @type {Map<Walker, Chunk>} */
    const crossings = new Map();
    for (const walker of this.#walkers.values()) {
      const x = Math.floor(walker.body.x / CHUNK_M);
      const z = Math.floor(walker.body.z / CHUNK_M);
      if ((x !== walker.chunk?.x || z !== walker.chunk.z) && walker.client.state === ClientState.JOINED) {
        crossings.set(walker, this.#chunk(x, z));
      }
    }
    return crossings;
  }

  /**
   * For one patch, which takes a client from what one chunk's view held to what another's will.
   * @param {Chunk | undefined} from
   * @param {Chunk} to
   * @param {Map<Walker, Chunk>} crossings
   */
  #bridgingView(from, to, crossings) {
    const view = new StateView();
    const walkers = [...this.#walkers.values()];
    for (const { body, chunk } of walkers) if (areNear(chunk, from)) view.add(body);
    view.changes.clear();
    for (const other of walkers) {
      show(view, other, areNear(other.chunk, from), areNear(crossings.get(other) ?? other.chunk, to));
    }
    return view;
  }

  /**
   * @param {Walker} walker
   * @param {Chunk} to
   */
  #relist(walker, to) {
    const from = walker.chunk;
    for (const chunk of new Set([...this.#around(to), ...(from ? this.#around(from) : [])])) {
      show(chunk.view, walker, areNear(chunk, from), areNear(chunk, to));
    }
    walker.chunk = to;
  }

  /** @param {Chunk} chunk */
  #around({ x, z }) {
    return [-1, 0, 1].flatMap((east) => [-1, 0, 1].map((north) => this.#chunk(x + east, z + north)));
  }

  /**
   * @param {number} x
   * @param {number} z
   */
  #chunk(x, z) {
    const key = `${x},${z}`;
    const chunk = this.#chunks.get(key) ?? { x, z, view: new StateView() };
    this.#chunks.set(key, chunk);
    return chunk;
  }
}

/**
 * @param {Chunk | undefined} a
 * @param {Chunk | undefined} b
 */
function areNear(a, b) {
  return a !== undefined && b !== undefined && Math.abs(a.x - b.x) <= 1 && Math.abs(a.z - b.z) <= 1;
}

/**
 * @param {StateView} view
 * @param {Walker} walker
 * @param {boolean} wasSeen
 * @param {boolean} isSeen
 */
function show(view, { body }, wasSeen, isSeen) {
  if (isSeen && !wasSeen) view.add(body);
  else if (wasSeen && !isSeen) view.remove(body);
}
