/** Choosing, placing and editing designs, and programming machines. */
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Client } from "../../client";
import { useLatest } from "../kit";
import { Chooser } from "./chooser";
import { ClaimOffer } from "./claim-offer";
import { DesignEditor } from "./design-editor";
import { MachineEditor } from "./machine-editor";
import { PlacingBar } from "./placing-bar";
import { Workbench } from "./workbench";
import "./making.css";

interface MakingProps {
  client: Client;
  isOpen: boolean;
  onClose(): void;
}

export function Making({ client, isOpen, onClose }: MakingProps) {
  const close = useLatest(onClose);
  const bench = useMemo(() => new Workbench(client, () => close.current()), [client]);
  const { game } = client;
  const [draft, placing, machine] = [bench.draft.value, bench.placing, game.programming.value];
  // They take the same room, so the later puts the earlier away.
  useLayoutEffect(() => {
    if (isOpen) game.programming.value = null;
  }, [isOpen]);
  useLayoutEffect(() => {
    if (machine) onClose();
  }, [machine]);
  return (
    <>
      {isOpen && !draft && <Chooser bench={bench} onClose={onClose} />}
      {isOpen && draft && <DesignEditor key={draft} bench={bench} draft={draft} onClose={onClose} />}
      {placing && <PlacingBar placing={placing} />}
      {!placing && <ClaimOffer game={game} land={bench.land} />}
      {machine && <MachineEditor key={machine} game={game} id={machine} unsaved={bench.unsavedFiles} />}
    </>
  );
}
