<script lang="ts">
  import { Paperclip } from 'lucide';
  import Icon from '../controls/Icon.svelte';
  import { t } from '../i18n';
  import { curtain } from '../surfaces/placement';
</script>

<!-- As a curtain it takes the views away, so that a file meant for the chat cannot land in one. -->
<div class="zone" {@attach curtain}>
  <div class="card stack tight">
    <Icon icon={Paperclip} size={24} />
    <p class="title strong">{t('files.drop')}</p>
    <p class="small muted">{t('files.kinds')}</p>
  </div>
</div>

<style>
  .zone {
    position: fixed;
    z-index: 50;
    inset: 0;
    display: grid;
    place-items: center;
    background: var(--scrim);
    pointer-events: none;
  }

  .card {
    align-items: center;
    padding: 28px 48px;
    box-shadow: var(--shadow-lg);
  }
</style>
