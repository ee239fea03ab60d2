<!-- What a server says of one of its tools, prompts or resources. -->
<script lang="ts">
  import Quoted from '../controls/Quoted.svelte';
  import { t } from '../i18n';

  let { server, description }: { server: string; description: string | null } = $props();
  const label = $derived(t('common.fromServer', { server }));
</script>

<div class="small" style:--quoted-height="110px">
  {#if description}<Quoted prose {label} text={description} />{:else}<p class="caption">{label}</p>{/if}
</div>
