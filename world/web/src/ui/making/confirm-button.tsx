import { useState } from "preact/hooks";

/** For what cannot be undone: it acts on the second press. */
export function ConfirmButton({ verb, onConfirm }: { verb: string; onConfirm(): void }) {
  const [isAsking, setAsking] = useState(false);
  const press = () => {
    setAsking(!isAsking);
    if (isAsking) onConfirm();
  };
  return (
    <button type="button" class="danger" onClick={press} onBlur={() => setAsking(false)}>
      {isAsking ? `${verb} for good?` : verb}
    </button>
  );
}
