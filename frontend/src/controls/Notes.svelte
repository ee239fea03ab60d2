<script lang="ts">
  import { X } from 'lucide';
  import { on } from 'svelte/events';
  import { t } from '../i18n';
  import { notes, type Note } from '../state/notes.svelte';
  import { cover } from '../surfaces/placement';
  import Button from './Button.svelte';
  import IconButton from './IconButton.svelte';
  import Notice from './Notice.svelte';

  function holdWhileInUse(note: Note) {
    return (element: HTMLElement) => {
      const inUse = { pointer: false, focus: false };
      const follow = (event: string, by: keyof typeof inUse, isIn: boolean) =>
        on(element, event, () => {
          inUse[by] = isIn;
          notes.hold(note, inUse.pointer || inUse.focus);
        });
      const listeners = [
        follow('pointerenter', 'pointer', true),
        follow('pointerleave', 'pointer', false),
        follow('focusin', 'focus', true),
        follow('focusout', 'focus', false),
      ];
      return () => listeners.forEach((remove) => remove());
    };
  }
</script>

{#each notes.shown as note (note)}
  <div class="floating" {@attach cover()} {@attach holdWhileInUse(note)}>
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
