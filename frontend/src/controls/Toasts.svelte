<script lang="ts">
  import { X } from 'lucide';
  import { t } from '../i18n';
  import { screen } from '../state/screen.svelte';
  import { cover } from '../surfaces/placement';
  import IconButton from './IconButton.svelte';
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
</div>

<style>
  .toasts {
    position: fixed;
    z-index: 40;
    inset-block-start: 52px;
    inset-inline-end: 16px;
    inline-size: min(420px, 100vw - 32px);
  }

  .floating {
    max-block-size: 25vh;
    overflow-y: auto;
  }
</style>
