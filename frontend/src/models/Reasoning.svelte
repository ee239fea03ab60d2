<script lang="ts">
  import Disclosure from '../controls/Disclosure.svelte';
  import { t } from '../i18n';
  import Markdown from '../markdown/Markdown.svelte';
  import type { Row } from '../state/mirror.svelte';

  let { row, text, streaming }: { row: Row; text: string; streaming: boolean } = $props();
</script>

<Disclosure label={t('reply.reasoning')} bind:open={() => !!row.unfolded, (open) => (row.unfolded = open)}>
  <div class="reasoning"><Markdown {text} {streaming} /></div>
</Disclosure>

<style>
  .reasoning {
    --font-text-lg-size: var(--font-text-md-size);
    --font-text-lg-line-height: var(--font-text-md-line-height);

    margin-block-end: 6px;
    margin-inline-start: 6px;
    padding-inline-start: 11px;
    border-inline-start: var(--outline);
    color: var(--color-text-secondary);
  }
</style>
