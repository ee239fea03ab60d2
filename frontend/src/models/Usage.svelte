<!-- Which model answered in these rows, and the tokens of all its requests for them. -->
<script lang="ts">
  import { t } from '../i18n';
  import type { Row } from '../state/mirror.svelte';
  import { shortName } from './options.svelte';

  let { rows }: { rows: Row[] } = $props();

  const replies = $derived(rows.flatMap(({ entry: { body } }) => (body.kind === 'reply' && body.model ? body : [])));
  const counts = $derived(replies.flatMap(({ tokens }) => tokens ?? []));
  const models = $derived([...new Set(replies.map(({ model }) => shortName(model)))].join(', '));
  const sum = (part: 'input' | 'output') => counts.reduce((total, tokens) => total + tokens[part], 0);
  const text = $derived(counts.length > 0 ? t('reply.usage', { models, input: sum('input'), output: sum('output') }) : models);
</script>

{#if text}<span class="caption truncate" title={text}>{text}</span>{/if}

<style>
  span {
    margin-inline-start: 8px;
    font-weight: var(--font-weight-normal);
  }
</style>
