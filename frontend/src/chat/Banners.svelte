<!-- What needs the user's attention whichever page is open. -->
<script lang="ts">
  import { X } from 'lucide';
  import Button from '../controls/Button.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import Notice from '../controls/Notice.svelte';
  import { host } from '../host/door';
  import { t } from '../i18n';
  import { mirror } from '../state/mirror.svelte';
  import { focusQuestion, questionsHere } from '../state/navigation';
  import { preferences } from '../state/preferences.svelte';
  import { attempt } from '../state/screen.svelte';
  import HeldEdit from './HeldEdit.svelte';

  const setup = $derived(mirror.setup);
  const dismissed = preferences.dismissedSandboxProblem;
</script>

<div class="banners column stack">
  {#if setup?.error}
    <Notice tone="danger" text={t('banner.settingsError')} detail={setup.error}>
      <Button compact label={t('settings.openFile')} onclick={() => attempt(host('open_settings_file'))} />
    </Notice>
  {/if}
  {#if setup?.damage}
    {const { folder, cause, chatsSaved } = $derived(setup.damage)}
    <Notice tone="danger" text={t('banner.damage', { folder, count: chatsSaved })} detail={cause}>
      <IconButton icon={X} label={t('common.dismiss')} onclick={() => attempt(host('dismiss_damage'))} />
    </Notice>
  {/if}
  {#each setup?.held ?? [] as edit (edit.key)}<HeldEdit {edit} />{/each}
  {#if setup?.sandboxProblem && setup.sandboxProblem !== dismissed.value}
    <Notice tone="warning" text={t('sandbox.off')} detail={setup.sandboxProblem}>
      <IconButton icon={X} label={t('common.dismiss')} onclick={() => (dismissed.value = setup.sandboxProblem)} />
    </Notice>
  {/if}
  {#if mirror.questions.length > 0 && questionsHere().length === 0}
    <Notice tone="info" text={t('banner.questionElsewhere', { count: mirror.questions.length })}>
      <Button compact label={t('banner.showQuestion')} onclick={focusQuestion} />
    </Notice>
  {/if}
</div>

<style>
  .banners {
    flex: none;
    gap: 6px;
    max-block-size: 35vh;
    overflow-y: auto;
  }

  .banners > :global(:first-child) {
    margin-block-start: 8px;
  }

  .banners > :global(:last-child) {
    margin-block-end: 8px;
  }
</style>
