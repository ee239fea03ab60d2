<!-- What goes to the model with the next message, besides its text. -->
<script lang="ts">
  import { AppWindow, Paperclip } from 'lucide';
  import Chip from '../controls/Chip.svelte';
  import Quoted from '../controls/Quoted.svelte';
  import FileChips from '../files/FileChips.svelte';
  import { t } from '../i18n';
  import { actOnView } from '../state/actions';
  import { mirror } from '../state/mirror.svelte';
  import { focusComposer } from '../state/navigation';
  import type { Attachment, Draft } from './drafts.svelte';

  let { draft }: { draft: Draft } = $props();
  let reading = $state<number | null>(null);

  const contexts = $derived([...mirror.views.values()].filter(({ modelContext }) => modelContext !== null));
  const read = $derived(contexts.find(({ id }) => id === reading));

  function detach(attachment: Attachment) {
    draft.attachments = draft.attachments.filter((other) => other !== attachment);
    focusComposer();
  }

  function removeContext(view: number) {
    reading = null;
    actOnView(view, { type: 'removeModelContext' });
    focusComposer();
  }
</script>

{#if contexts.length + draft.attachments.length + draft.files.length + draft.reading.length > 0}
  <div class="chips stack">
    <ul class="row wrap" aria-label={t('composer.chips')}>
      {#each contexts as view (view.id)}
        <li>
          <Chip
            icon={AppWindow}
            label={t('composer.context', { title: mirror.toolTitle(view.server, view.tool) })}
            expanded={view.id === reading}
            ontoggle={() => (reading = view.id === reading ? null : view.id)}
            onremove={() => removeContext(view.id)}
          />
        </li>
      {/each}
      {#each draft.attachments as attachment (attachment)}
        <li><Chip icon={Paperclip} label={attachment.name} onremove={() => detach(attachment)} /></li>
      {/each}
      <FileChips {draft} />
    </ul>
    {#if read}<Quoted label={t('composer.contextHint', { server: read.server })} text={read.modelContext ?? ''} />{/if}
  </div>
{/if}

<style>
  .chips {
    --quoted-height: 18vh;

    gap: 6px;
    padding: 8px 10px 0;
  }

  ul {
    gap: 6px;
    max-block-size: min(104px, 14vh);
    padding: 3px;
    overflow-y: auto;
  }

  li {
    max-inline-size: 100%;
  }
</style>
