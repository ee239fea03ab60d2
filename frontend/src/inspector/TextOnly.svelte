<!-- What a host without views would show in a view's place. -->
<script lang="ts">
  import Notice from '../controls/Notice.svelte';
  import { t } from '../i18n';
  import { mirror } from '../state/mirror.svelte';
  import CallResult from '../transcript/CallResult.svelte';

  let { entry }: { entry: number } = $props();
  const call = $derived(mirror.row(entry)?.entry.body);
</script>

<section class="stack tight" aria-label={t('inspector.textOnly')}>
  <Notice tone="info" text={t('inspector.textOnlyNotice')} />
  {#if call?.kind === 'call'}<CallResult {entry} {call} />{/if}
</section>
