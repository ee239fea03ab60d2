<!-- The tabs that show what the host knows of a view. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import CopyButton from '../controls/CopyButton.svelte';
  import Loaded from '../controls/Loaded.svelte';
  import Quoted from '../controls/Quoted.svelte';
  import type { View } from '../host/bindings';
  import { host } from '../host/door';
  import { t } from '../i18n';
  import { inspector } from './state.svelte';

  const REFRESH_MS = 700;
  const TONES = { declared: 'neutral', granted: 'success', refused: 'warning', dropped: 'danger' };

  /** `latest` is the id of the view's latest message. */
  let { view, latest }: { view: View; latest?: number } = $props();

  const ask = () => host('inspect_view', { view: view.id });
  let request = $state.raw(untrack(ask));
  let isDue = false;

  // However busy the view is, one request is under way at a time.
  $effect(() => {
    void [view, latest];
    if (isDue) return;
    isDue = true;
    const refresh = () => {
      isDue = false;
      if (inspector.shown !== null && isMounted) request = ask();
    };
    const later = () => setTimeout(refresh, REFRESH_MS);
    untrack(() => request).then(later, later);
  });

  let isMounted = true;
  $effect(() => () => (isMounted = false));
</script>

{#snippet quoted(label: string, text: string | null)}
  {#if text}
    <Quoted {label} {text} />
  {:else}
    <div class="stack tight"><h2 class="caption">{label}</h2><p class="muted">{t('inspector.nothing')}</p></div>
  {/if}
{/snippet}

<Loaded {request}>
  {#snippet children(facts)}
    {#if inspector.tab === 'checks'}
      <ul class="stack">
        {#each facts.issues as { level, code, message }, index (index)}
          <li class="stack tight">
            <p class="row">
              <span class="badge" data-tone={level === 'error' ? 'danger' : 'warning'}>{t(`inspector.${level}`)}</span>
              <code>{code}</code>
            </p>
            <p class="verbatim">{message}</p>
          </li>
        {:else}
          <li class="empty">{t('inspector.noIssues')}</li>
        {/each}
      </ul>
      <p class="caption">{t('inspector.sameChecks')}</p>
    {:else if inspector.tab === 'csp'}
      <div class="stack tight">
        <h2 class="caption">{t('inspector.blocked')}</h2>
        <ul class="stack tight">
          {#each facts.blocked as { origin, entry }, index (index)}
            <li class="blocked card stack tight">
              <code class="verbatim toned" data-tone="danger">{origin}</code>
              <p class="muted">{t(entry ? 'inspector.allowWith' : 'inspector.cannotAllow')}</p>
              {#if entry}
                <p class="row"><code class="grow verbatim">{entry}</code><CopyButton text={entry} label={t('inspector.copyEntry')} /></p>
              {/if}
            </li>
          {:else}
            <li class="muted">{t('inspector.nothing')}</li>
          {/each}
        </ul>
      </div>
      <div class="stack tight">
        <h2 class="caption">{t('inspector.declared')}</h2>
        <ul class="stack">
          {#each facts.declared as { list, entry, standing, reason }, index (index)}
            <li>
              <p class="row">
                <code class="grow verbatim">{entry}</code>
                <span class="badge" data-tone={TONES[standing]}>{t(`inspector.standing.${standing}`)}</span>
              </p>
              <p class="muted verbatim">{reason ? `${list}: ${reason}` : list}</p>
            </li>
          {:else}
            <li class="muted">{t('inspector.nothing')}</li>
          {/each}
        </ul>
      </div>
      {@render quoted(t('inspector.csp'), facts.csp?.replaceAll('; ', ';\n') ?? null)}
    {:else}
      <div class="pair">
        {@render quoted(t('inspector.modelSaw'), facts.modelSaw)}
        {@render quoted(t('inspector.viewGot'), facts.viewGot)}
      </div>
      {@render quoted(t('inspector.state'), facts.state)}
      {@render quoted(t('inspector.modelContext'), facts.modelContext)}
    {/if}
  {/snippet}
</Loaded>

<style>
  .blocked {
    padding: 8px 6px 6px 12px;
  }

  .pair {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(230px, 1fr));
    gap: 12px;
  }
</style>
