/** Marks some parts of a design, through whatever is in front of them. */
import {
  type BufferGeometry,
  EdgesGeometry,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
} from "three";
import { Baker } from "../shapes/baker";
import type { Piece } from "../shapes/design-object";
import { Model } from "../shapes/model";
import { Patterns } from "../shapes/patterns";

const MARK = { color: 0xff7a1a, transparent: true, depthTest: false, depthWrite: false };
const CREASE_DEG = 35;

export class Highlight {
  readonly object = new Group();
  private readonly wash = new MeshBasicMaterial({ ...MARK, opacity: 0.45 });
  private readonly ink = new LineBasicMaterial(MARK);
  private geometries: BufferGeometry[] = [];

  mark(piece: Piece | undefined, partIds: readonly string[]): void {
    this.clear();
    if (!piece || partIds.length === 0) return;
    const wanted = new Set(partIds);
    const bare = new Model({ ...piece.visual, Materials: [] }, new Patterns(() => {}));
    const parts = bare.atRest.filter(({ part }) => wanted.has(part.Id));
    const baker = new Baker(parts);
    for (const laid of parts) baker.add(laid, { position: piece.offset, rotation: piece.rotation, scale: 1 });
    const faces = baker.finish();
    if (!faces) return;
    const edges = new EdgesGeometry(faces, CREASE_DEG);
    this.geometries = [faces, edges];
    this.object.add(new Mesh(faces, this.wash), new LineSegments(edges, this.ink));
    for (const each of this.object.children) each.renderOrder = 1;
  }

  dispose(): void {
    this.clear();
    this.wash.dispose();
    this.ink.dispose();
  }

  private clear(): void {
    this.object.clear();
    for (const geometry of this.geometries.splice(0)) geometry.dispose();
  }
}
