<!-- Below the slot, so that a notice never moves the view under the pointer. -->
<script lang="ts">
  import { Info } from 'lucide';
  import Button from '../controls/Button.svelte';
  import Icon from '../controls/Icon.svelte';
  import Notice from '../controls/Notice.svelte';
  import type { View } from '../host/bindings';
  import { t } from '../i18n';
  import { ClickGuard } from '../questions/guard.svelte';
  import { actOnView } from '../state/actions';
  import { describe } from './findings';

  const MAX_NOTICES = 3;

  let { view }: { view: View } = $props();

  const codeGuard = new ClickGuard();
  const resumeGuard = new ClickGuard();
  const failure = $derived(view.phase.type === 'failed' ? describe(view.phase.finding) : null);
  const notices = $derived(
    view.notices
      .filter(({ code }) => !(code === 'needs-local-code' && view.offersLocalCode))
      .map(describe)
      .filter((text) => text !== failure),
  );
</script>

{#if view.unresponsive}
  <Notice tone="warning" text={t('view.unresponsive')}>
    <Button compact label={t('view.stop')} onclick={() => actOnView(view.id, { type: 'close' })} />
  </Notice>
{/if}
{#if view.offersLocalCode}
  <Notice tone="info" text={t('view.localCode')}>
    <div {@attach codeGuard.watch}>
      <Button
        compact
        label={t('view.allowLocalCode')}
        aria-disabled={codeGuard.deaf}
        onclick={() => actOnView(view.id, { type: 'allowLocalCode' })}
      />
    </div>
  </Notice>
{/if}
{#if view.heldCalls > 0}
  <Notice tone="neutral" text={t('view.heldCalls', { count: view.heldCalls })}>
    <div {@attach resumeGuard.watch}>
      <Button compact label={t('view.resume')} aria-disabled={resumeGuard.deaf} onclick={() => actOnView(view.id, { type: 'resume' })} />
    </div>
  </Notice>
{/if}
{#if notices.length > 0}
  <ul class="caption" aria-label={t('view.notices')}>
    {#each notices.slice(0, MAX_NOTICES) as text, index (index)}
      <li class="row"><Icon icon={Info} size={13} /><span class={failure ? 'verbatim' : 'truncate'} title={text}>{text}</span></li>
    {/each}
    {#if notices.length > MAX_NOTICES}<li class="more">{t('view.moreNotices', { count: notices.length - MAX_NOTICES })}</li>{/if}
  </ul>
{/if}

<style>
  ul {
    flex: none;
    padding: 0 8px 2px;
    font-weight: var(--font-weight-normal);
  }

  li {
    gap: 6px;
    padding-block: 2px;
  }

  .more {
    padding-inline-start: 19px;
  }
</style>
