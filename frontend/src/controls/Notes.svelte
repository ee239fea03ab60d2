<script lang="ts">
  import { X } from 'lucide';
  import { t } from '../i18n';
  import { notes } from '../state/notes.svelte';
  import { cover } from '../surfaces/placement';
  import Button from './Button.svelte';
  import IconButton from './IconButton.svelte';
  import Notice from './Notice.svelte';
</script>

{#each notes.shown as note (note)}
  <div class="floating" {@attach cover()}>
    <Notice tone="neutral" text={note.text}>
      {#if note.action}<Button compact label={note.action.label} onclick={() => (note.action?.run(), notes.dismiss(note))} />{/if}
      <IconButton icon={X} label={t('common.dismiss')} onclick={() => notes.dismiss(note)} />
    </Notice>
  </div>
{/each}

<style>
  .floating {
    flex: none;
  }

  /* Clears the find bar and the tabs of the settings. */
  .floating:first-child {
    margin-block-start: 52px;
  }
</style>
