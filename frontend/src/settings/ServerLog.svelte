<script lang="ts">
  import { RotateCw } from 'lucide';
  import Button from '../controls/Button.svelte';
  import Loaded from '../controls/Loaded.svelte';
  import Quoted from '../controls/Quoted.svelte';
  import { host } from '../host/door';
  import { t } from '../i18n';

  let { server }: { server: string } = $props();
  const load = () => host('server_log', { server });
  let request = $state.raw(load());
</script>

<Loaded {request}>
  {#snippet children(lines)}
    {#if lines.length > 0}
      <Quoted label={t('servers.logHint')} text={lines.toReversed().map(({ level, text }) => `[${level}] ${text}`).join('\n')} />
    {:else}
      <p class="small muted">{t('servers.logEmpty')}</p>
    {/if}
  {/snippet}
</Loaded>
<div><Button compact icon={RotateCw} label={t('common.refresh')} onclick={() => (request = load())} /></div>
