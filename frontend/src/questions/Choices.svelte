<script lang="ts">
  import type { SvelteSet } from 'svelte/reactivity';
  import type { Choice } from '../host/bindings';
  import { t } from '../i18n';

  let { legend, choices, refused }: { legend: string; choices: Choice[]; refused: SvelteSet<string> } = $props();
  const id = $props.id();
</script>

{#if choices.length > 0}
  <fieldset>
    <legend class="caption">{legend}</legend>
    {#each choices as { key, kind, name }, index (key)}
      <label class="check small">
        <input
          type="checkbox"
          aria-label={name}
          aria-describedby="{id}-{index}"
          bind:checked={() => !refused.has(key), (ticked) => (ticked ? refused.delete(key) : refused.add(key))}
        />
        <span class="row wrap">
          <code class="verbatim">{name}</code>
          <span id="{id}-{index}" class="toned" data-tone={kind === 'localOrigin' ? 'warning' : undefined}>{t(`choice.${kind}`)}</span>
        </span>
      </label>
    {/each}
  </fieldset>
{/if}

<style>
  legend {
    margin-block-end: 2px;
  }

  .row {
    gap: 0 8px;
    padding-block-start: 1px;
  }
</style>
