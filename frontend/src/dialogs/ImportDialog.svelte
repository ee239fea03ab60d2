<!-- Shows every command before any of them runs. -->
<script lang="ts">
  import { FileText } from 'lucide';
  import { untrack } from 'svelte';
  import Button from '../controls/Button.svelte';
  import Field from '../controls/Field.svelte';
  import Icon from '../controls/Icon.svelte';
  import Loaded from '../controls/Loaded.svelte';
  import Notice from '../controls/Notice.svelte';
  import type { ImportedServer, ImportSource } from '../host/bindings';
  import { host } from '../host/door';
  import { t } from '../i18n';
  import { editSettings } from '../state/actions';
  import { openSettings } from '../state/navigation';
  import { Task } from '../state/task.svelte';
  import Dialog from './Dialog.svelte';

  let { pasted = '' }: { pasted?: string } = $props();

  const files = host('host_files');
  const reading = new Task();
  let text = $state(untrack(() => pasted));
  let preview = $state.raw<{ source: ImportSource; servers: ImportedServer[] } | null>(null);
  let names = $state<string[]>([]);

  function look(source: ImportSource) {
    void reading.run(async () => {
      const servers = await host('preview_import', { source });
      preview = { source, servers };
      names = servers.filter(({ exists, problem }) => !exists && !problem).map(({ name }) => name);
    });
  }

  function submit() {
    if (preview) return editSettings({ type: 'importServers', source: preview.source, names }).then(() => openSettings('servers'));
    const typed = text.trim();
    look(/^(~?\/|[a-z]:\\)(?![/*])[^\n]*$/i.test(typed) ? { type: 'file', path: typed } : { type: 'text', text });
    return null;
  }
</script>

<Dialog
  title={t('import.title')}
  action={preview ? t('import.add', { count: names.length }) : t('import.preview')}
  disabled={preview ? names.length === 0 : text.trim() === ''}
  {submit}
>
  {#if preview}
    <p class="small">{t(preview.servers.length > 0 ? 'import.review' : 'import.nothing')}</p>
    {#if preview.servers.length > 0}
      <ul class="card rows">
        {#each preview.servers as { name, summary, exists, problem } (name)}
          <li>
            <label class="check">
              <input
                type="checkbox"
                aria-label={name}
                disabled={exists || problem !== null}
                bind:checked={() => names.includes(name), (isChosen) => (names = isChosen ? [...names, name] : names.filter((it) => it !== name))}
              />
              <span class="stack tight grow">
                <span class="strong verbatim">{name}</span>
                <code class="muted verbatim">{summary}</code>
                {#if exists || problem}<span class="small toned verbatim" data-tone="warning">{problem ?? t('import.exists')}</span>{/if}
              </span>
            </label>
          </li>
        {/each}
      </ul>
    {/if}
  {:else}
    <Field label={t('import.block')} hint={t('import.blockHint')}>
      {#snippet children(attributes)}
        <textarea class="input code" rows="9" spellcheck="false" placeholder={t('import.example')} {...attributes} bind:value={text}></textarea>
      {/snippet}
    </Field>
    <Loaded request={files}>
      {#snippet children(found)}
        <div class="stack tight">
          <p class="caption">{t(found.length > 0 ? 'import.found' : 'import.noneFound')}</p>
          {#each found as { host: name, path } (path)}
            <button type="button" class="option" onclick={() => look({ type: 'file', path })}>
              <Icon icon={FileText} /><span class="strong">{name}</span><span class="grow truncate small muted">{path}</span>
            </button>
          {/each}
        </div>
      {/snippet}
    </Loaded>
    {#if reading.error}<Notice tone="danger" text={reading.error} />{/if}
  {/if}
  {#snippet aside()}
    {#if preview}<Button quiet label={t('common.back')} onclick={() => (preview = null)} />{/if}
  {/snippet}
</Dialog>
