import type { FeatureSnapshot } from "../../wire/generated";

interface FeaturesProps {
  features: readonly FeatureSnapshot[];
  /** With none, they are only described. */
  use?(feature: FeatureSnapshot): void;
}

export function Features({ features, use }: FeaturesProps) {
  if (features.length === 0) return null;
  return (
    <ul class="list" aria-label="Features">
      {features.map((feature) => (
        <li key={feature.Name} class="row">
          <Described name={feature.Title} description={feature.Description} />
          {use && feature.Verb && (
            <button
              type="button"
              aria-label={`${feature.Verb}: ${feature.Title}`}
              disabled={!feature.Enabled}
              onClick={() => use(feature)}
            >
              {feature.Verb}
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}

export function Described({ name, description }: { name: string; description?: string | null }) {
  if (!description) return <span class="grow">{name}</span>;
  return (
    <details class="grow">
      <summary>{name}</summary>
      <p class="faint">{description}</p>
    </details>
  );
}
