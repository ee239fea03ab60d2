<script lang="ts">
  import Quoted from '../controls/Quoted.svelte';
  import type { Call } from '../host/bindings';
  import { t } from '../i18n';
  import Content from './Content.svelte';

  let { entry, call }: { entry: number; call: Call } = $props();
  const label = $derived(call.server ? t('call.result', { server: call.server }) : t('call.ownResult'));
</script>

{#if call.hasMore}
  <Content {entry} {label} server={call.server} />
{:else if call.text}
  <Quoted {label} text={call.text} />
{:else if call.state.type === 'done'}
  <p class="caption">{t('call.noResult')}</p>
{/if}
