import type { ActionResultMessage } from "../wire/generated";
import { useNames } from "./names";
import { PERMISSIONS, permissionsIn } from "./needs";

/** What the asker may do with a thing or on some ground. Its owner is also told what others may. */
export function Access({ inspected }: { inspected: ActionResultMessage }) {
  const [names, { Permissions, PublicPermissions, Grants = [] }] = [useNames(), inspected];
  return (
    <div class="stack tight">
      <h3>Access</h3>
      <ul class="list" aria-label="Access">
        <Line who="You" may={Permissions} />
        {PublicPermissions !== undefined && <Line who="Anybody" may={PublicPermissions} />}
        {Grants.map((grant) => (
          <Line
            key={grant.To}
            who={grant.ToName ? names.describe(grant.To) : grant.To}
            may={grant.Permissions}
          />
        ))}
      </ul>
    </div>
  );
}

function Line({ who, may }: { who: string; may: string | null }) {
  const held = permissionsIn(may);
  const isEverything = PERMISSIONS.every((name) => held.includes(name));
  return (
    <li class="pair">
      <span>{who}</span>{" "}
      <span class="faint">{isEverything ? "everything" : held.join(", ") || "nothing"}</span>
    </li>
  );
}
