<script lang="ts">
  import { Plus, X } from 'lucide';
  import Button from '../controls/Button.svelte';
  import Field from '../controls/Field.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import type { NamedValue } from '../host/bindings';
  import { t } from '../i18n';
  import { editSettings } from '../state/actions';
  import { openSettings } from '../state/navigation';
  import { screen } from '../state/screen.svelte';
  import Dialog from './Dialog.svelte';

  let name = $state('');
  let commandOrUrl = $state('');
  let values = $state<NamedValue[]>([]);
  let tried = $state(false);

  const kind = $derived(/^\s*https?:\/\//i.test(commandOrUrl) ? 'header' : 'variable');
  const missing = (text: string) => (tried && text.trim() === '' ? t('form.missing') : undefined);

  function submit() {
    tried = true;
    if (missing(name) || missing(commandOrUrl)) return null;
    return editSettings({ type: 'addServer', name, commandOrUrl, values }).then(() => openSettings('servers'));
  }

  function importIfBlock(event: ClipboardEvent) {
    const text = event.clipboardData?.getData('text/plain') ?? '';
    if (!/^\s*(\{|```|"[^"]+"\s*:\s*\{)/.test(text)) return;
    event.preventDefault();
    screen.dialog = { type: 'import', text };
  }
</script>

<Dialog title={t('servers.add')} action={t('common.add')} {submit}>
  <Field required label={t('common.name')} error={missing(name)}>
    {#snippet children(attributes)}
      <input class="input" spellcheck="false" {...attributes} bind:value={name} onpaste={importIfBlock} />
    {/snippet}
  </Field>
  <Field required label={t('servers.target')} hint={t('servers.targetHint')} error={missing(commandOrUrl)}>
    {#snippet children(attributes)}
      <input class="input code" spellcheck="false" placeholder={t('servers.targetExample')} {...attributes} bind:value={commandOrUrl} onpaste={importIfBlock} />
    {/snippet}
  </Field>
  <div class="stack tight">
    {#each values as entry, index (entry)}
      <div class="row" role="group" aria-label={t(`servers.${kind}`, { number: index + 1 })}>
        <input
          class="input code"
          spellcheck="false"
          aria-label={t('servers.valueName')}
          placeholder={t('servers.valueName')}
          bind:value={entry.name}
          {@attach (input) => input.focus()}
        />
        <input
          class="input code"
          type={entry.secret ? 'password' : 'text'}
          aria-label={t('servers.value')}
          placeholder={t('servers.value')}
          bind:value={entry.value}
        />
        <label class="check small" style:flex="none"><input type="checkbox" bind:checked={entry.secret} />{t('servers.secret')}</label>
        <IconButton icon={X} label={t('common.remove')} onclick={() => values.splice(index, 1)} />
      </div>
    {/each}
    {#if values.some(({ secret }) => secret)}<p class="caption">{t('servers.secretHint')}</p>{/if}
    <div><Button compact icon={Plus} label={t(`servers.add.${kind}`)} onclick={() => values.push({ name: '', value: '', secret: true })} /></div>
  </div>
  {#snippet aside()}
    <Button quiet compact label={t('servers.pasteInstead')} onclick={() => (screen.dialog = { type: 'import' })} />
  {/snippet}
</Dialog>
