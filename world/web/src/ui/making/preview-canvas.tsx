import { useEffect, useRef } from "preact/hooks";
import type { Piece } from "../../view/things/things";
import { DesignViewer } from "../../view/viewer/viewer";
import { authoredAs } from "./words";

interface PreviewCanvasProps {
  /** With null, the last that was drawn stays. */
  pieces: readonly Piece[] | null;
  isOutdated: boolean;
  /** Parts as built, or as written, which for a repeat means all its copies. */
  lit: readonly string[];
  authored: readonly string[];
}

export function PreviewCanvas({ pieces, isOutdated, lit, authored }: PreviewCanvasProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const viewer = useRef<DesignViewer | null>(null);
  const built = useRef<string[]>([]);
  useEffect(() => {
    viewer.current = new DesignViewer(canvas.current as HTMLCanvasElement);
    return () => viewer.current?.dispose();
  }, []);
  useEffect(() => {
    if (!pieces) return;
    viewer.current?.show(pieces);
    built.current = pieces[0]?.visual.Parts.map((part) => part.Id) ?? [];
  }, [pieces]);
  useEffect(() => {
    const isLit = (id: string) => lit.includes(id) || lit.includes(authoredAs(id, authored) ?? "");
    viewer.current?.highlight(built.current.filter(isLit));
  }, [pieces, lit]);
  return (
    <div class={isOutdated ? "preview outdated" : "preview"}>
      <canvas ref={canvas} aria-label="Preview of the design" />
    </div>
  );
}
