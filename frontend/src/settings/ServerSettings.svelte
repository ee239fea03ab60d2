<script lang="ts">
  import { Import, Plus } from 'lucide';
  import Button from '../controls/Button.svelte';
  import Notice from '../controls/Notice.svelte';
  import type { Setup } from '../host/bindings';
  import { host } from '../host/door';
  import { t } from '../i18n';
  import { mirror } from '../state/mirror.svelte';
  import { attempt, screen } from '../state/screen.svelte';
  import Section from './Section.svelte';
  import ServerCard from './ServerCard.svelte';

  let { setup }: { setup: Setup } = $props();
</script>

<Section title={t('settings.servers')} hint={t('servers.hint')}>
  {#snippet actions()}
    <Button icon={Import} label={t('import.open')} onclick={() => (screen.dialog = { type: 'import' })} />
    <Button primary icon={Plus} label={t('servers.add')} onclick={() => (screen.dialog = { type: 'addServer' })} />
  {/snippet}
  {#each setup.warnings as warning, index (index)}<Notice tone="warning" text={warning} />{/each}
  {#each mirror.servers as server (server.name)}
    <ServerCard {server} held={setup.held.some(({ kind, name }) => kind === 'server' && name === server.name)} />
  {:else}
    <p class="empty">{t('servers.none')}</p>
  {/each}
</Section>

<Section title={t('settings.file')} hint={t('settings.fileHint')}>
  <div class="row">
    <code class="grow verbatim muted">{setup.settingsFile}</code>
    <Button label={t('settings.openFile')} onclick={() => attempt(host('open_settings_file'))} />
  </div>
</Section>
