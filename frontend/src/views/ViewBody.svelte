<!-- The view's slot, or what stands in its place. -->
<script lang="ts">
  import { RotateCw } from 'lucide';
  import Button from '../controls/Button.svelte';
  import Notice from '../controls/Notice.svelte';
  import type { View } from '../host/bindings';
  import { t } from '../i18n';
  import { actOnView } from '../state/actions';
  import { mirror } from '../state/mirror.svelte';
  import { Layer } from '../surfaces/geometry';
  import { slot } from '../surfaces/placement';
  import CallResult from '../transcript/CallResult.svelte';
  import { describe } from './findings';
  import ViewSlot from './ViewSlot.svelte';

  let { view, title }: { view: View; title: string } = $props();
  const id = $derived(view.id);
  const phase = $derived(view.phase);
</script>

<!-- A stand-in counts as on screen too, or its view could be put to sleep and woken without end. -->
{#if phase.type === 'failed' || phase.type === 'closed'}
  {const body = $derived(mirror.row(view.id)?.entry.body)}
  <div class="fallback stack" {@attach slot({ view: id, surface: null, layer: Layer.page })}>
    <Notice
      tone={phase.type === 'failed' && phase.finding.code !== 'refused' ? 'warning' : 'neutral'}
      text={phase.type === 'failed' ? describe(phase.finding) : t('view.closed')}
    >
      <Button compact icon={RotateCw} label={t('view.reload')} onclick={() => actOnView(view.id, { type: 'reload' })} />
    </Notice>
    {#if body?.kind === 'call'}<div class="result"><CallResult entry={view.id} call={body} /></div>{/if}
  </div>
{:else if phase.type === 'asking'}
  <div {@attach slot({ view: id, surface: null, layer: Layer.page })}><Notice tone="neutral" text={t('view.asking')} /></div>
{:else}
  <ViewSlot {view} {title} />
{/if}

<style>
  .fallback {
    gap: 8px;
    min-block-size: 0;
    overflow-y: auto;
  }

  .result {
    padding: 0 8px 8px;
  }
</style>
