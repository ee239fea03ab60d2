<script lang="ts">
  import { Archive, ArchiveRestore } from 'lucide';
  import Button from '../controls/Button.svelte';
  import Loaded from '../controls/Loaded.svelte';
  import Notice from '../controls/Notice.svelte';
  import { host } from '../host/door';
  import { t } from '../i18n';
  import { backUp, restoreBackup } from '../state/library';
  import { inTurn } from '../state/saving';
  import { Task } from '../state/task.svelte';
  import Section from './Section.svelte';

  const instructions = host('instructions');
  const saving = new Task();
  const copying = new Task();
  let saved = $state(false);

  const save = inTurn(async (text: string) => (saved = await saving.run(() => host('set_instructions', { text }))));
</script>

<Section title={t('instructions.title')} hint={t('instructions.hint')}>
  <Loaded request={instructions}>
    {#snippet children(text)}
      <div class="stack tight">
        <textarea
          class="input"
          rows="8"
          dir="auto"
          aria-label={t('instructions.title')}
          placeholder={t('instructions.placeholder')}
          value={text}
          oninput={({ currentTarget }) => save(currentTarget.value)}
        ></textarea>
        <p class="caption" role="status">{saved ? t('instructions.saved') : ''}</p>
        {#if saving.error}<Notice tone="danger" text={saving.error} />{/if}
      </div>
    {/snippet}
  </Loaded>
</Section>

<Section title={t('backup.title')} hint={t('backup.hint')}>
  <div class="row wrap">
    <Button icon={Archive} label={t('backup.create')} aria-disabled={copying.busy} onclick={() => copying.busy || copying.run(backUp)} />
    <Button icon={ArchiveRestore} label={t('backup.restore')} aria-disabled={copying.busy} onclick={() => copying.busy || copying.run(restoreBackup)} />
  </div>
  {#if copying.error}<Notice tone="danger" text={copying.error} />{/if}
</Section>

<style>
  .caption {
    min-block-size: 1lh;
  }
</style>
