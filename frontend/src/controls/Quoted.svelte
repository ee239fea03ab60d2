<!-- Text from a server, a view or a model, set apart so that it cannot pass for ours. -->
<script lang="ts">
  import { ChevronLeft, ChevronRight } from 'lucide';
  import { t } from '../i18n';
  import CopyButton from './CopyButton.svelte';
  import IconButton from './IconButton.svelte';
  import { pageCount, pageOf } from './pages';

  interface Props {
    label: string;
    text: string;
    prose?: boolean;
  }

  let { label, text, prose = false }: Props = $props();
  let turns = $state(0);
  const pages = $derived(pageCount(text));
  const page = $derived(((turns % pages) + pages) % pages);
</script>

<div class="quoted stack tight">
  {#if label || pages > 1}
    <div class="heading row">
      <p class="caption verbatim grow">{label}</p>
      {#if pages > 1}
        <span class="badge" data-tone="warning" role="status">{t('common.part', { page: page + 1, pages })}</span>
        <IconButton icon={ChevronLeft} label={t('common.previousPart')} onclick={() => (turns -= 1)} />
        <IconButton icon={ChevronRight} label={t('common.nextPart')} onclick={() => (turns += 1)} />
        <CopyButton {text} label={t('common.copyAll')} />
      {/if}
    </div>
  {/if}
  {#key page}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls) -->
    <pre class={['verbatim', { prose }]} tabindex="0" dir={prose ? 'auto' : 'ltr'}>{pageOf(text, page)}</pre>
  {/key}
</div>

<style>
  .quoted {
    min-block-size: 0;
  }

  .heading {
    flex: none;
    gap: 2px;
  }

  pre {
    max-block-size: var(--quoted-height, 280px);
    padding: 8px 12px;
    overflow-y: auto;
    border: var(--line);
    border-radius: var(--border-radius-md);
    outline-offset: -2px;
    background: var(--color-background-secondary);
    line-height: var(--font-text-sm-line-height);
  }

  .prose {
    font: inherit;
  }
</style>
