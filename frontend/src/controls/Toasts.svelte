<script lang="ts">
  import { X } from 'lucide';
  import { t } from '../i18n';
  import { screen } from '../state/screen.svelte';
  import { cover } from '../surfaces/placement';
  import IconButton from './IconButton.svelte';
  import Notes from './Notes.svelte';
  import Notice from './Notice.svelte';
</script>

<div class="toasts stack">
  {#each screen.toasts as message (message)}
    <div class="floating" {@attach cover()}>
      <Notice tone="danger" text={message}>
        <IconButton icon={X} label={t('common.dismiss')} onclick={() => screen.dismissToast(message)} />
      </Notice>
    </div>
  {/each}
  <Notes />
</div>

<style>
  .toasts {
    /* Takes no room, and hangs below the banners, whose buttons a toast may be about. */
    z-index: 40;
    flex: none;
    align-self: end;
    block-size: 0;
    inline-size: min(420px, 100% - 32px);
    margin-inline: 16px;
  }

  .floating {
    flex: none;
    max-block-size: 25vh;
    overflow-y: auto;
  }
</style>
