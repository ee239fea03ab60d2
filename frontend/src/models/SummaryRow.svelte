<script lang="ts">
  import Disclosure from '../controls/Disclosure.svelte';
  import Quoted from '../controls/Quoted.svelte';
  import { t } from '../i18n';
  import type { Row } from '../state/mirror.svelte';

  let { row, text }: { row: Row; text: string } = $props();
</script>

<div class="summary">
  <Disclosure label={t('chat.summarised')} bind:open={() => !!row.unfolded, (open) => (row.unfolded = open)}>
    <Quoted prose label={t('chat.summaryHint')} {text} />
  </Disclosure>
</div>

<style>
  .summary {
    margin-block: 8px;
    padding-block: 6px;
    border-block: var(--border-width-regular) dashed var(--color-border-secondary);
  }
</style>
