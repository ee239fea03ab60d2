<script lang="ts">
  import type { View } from '../host/bindings';
  import { t } from '../i18n';
  import { describe } from './findings';

  const TONES = { connected: 'success', blocked: 'danger', failed: 'warning' };

  let { view }: { view: View } = $props();
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
<div class="details stack small" tabindex="0">
  <div class="stack tight">
    <p class="verbatim">{t('view.thirdPartyHint', { server: view.server })}</p>
    <code class="muted verbatim">{view.uri}</code>
  </div>
  <div class="stack tight">
    <h2 class="caption">{t('view.contacts')}</h2>
    <ul class="stack tight">
      {#each view.contacts as { target, outcome }, index (index)}
        <li class="row">
          <code class="grow verbatim">{target}</code>
          <span class="badge" data-tone={TONES[outcome]}>{t(`contact.${outcome}`)}</span>
        </li>
      {:else}
        <li>{t('view.noContacts')}</li>
      {/each}
    </ul>
  </div>
  {#if view.notices.length > 0}
    <div class="stack tight">
      <h2 class="caption">{t('view.notices')}</h2>
      <ul class="stack tight">
        {#each view.notices as finding, index (index)}<li class="verbatim">{describe(finding)}</li>{/each}
      </ul>
    </div>
  {/if}
</div>

<style>
  .details {
    padding: 8px 10px;
    outline: 0;
  }
</style>
