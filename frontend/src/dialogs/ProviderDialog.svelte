<script lang="ts">
  import { untrack } from 'svelte';
  import Field from '../controls/Field.svelte';
  import type { Provider, ProviderKind } from '../host/bindings';
  import { t } from '../i18n';
  import { editSettings } from '../state/actions';
  import { mirror } from '../state/mirror.svelte';
  import { screen } from '../state/screen.svelte';
  import Dialog from './Dialog.svelte';

  /** `variable` is where the key is looked for when none is given. */
  const KINDS: Record<ProviderKind, { name: string; address: string; variable?: string }> = {
    anthropic: { name: 'anthropic', address: 'https://api.anthropic.com', variable: 'ANTHROPIC_API_KEY' },
    openai: { name: 'openai', address: 'https://api.openai.com/v1', variable: 'OPENAI_API_KEY' },
    gemini: { name: 'gemini', address: 'https://generativelanguage.googleapis.com', variable: 'GEMINI_API_KEY' },
    bedrock: { name: 'bedrock', address: 'https://bedrock-runtime.us-east-1.amazonaws.com', variable: 'AWS_BEARER_TOKEN_BEDROCK' },
    ollama: { name: 'ollama', address: 'http://localhost:11434' },
    'openai-compatible': { name: 'custom', address: 'http://localhost:8080/v1' },
  };

  let props: { provider?: Provider } = $props();
  const existing = untrack(() => props.provider);

  let kind = $state<ProviderKind>(existing?.kind ?? 'anthropic');
  let typedName = $state(existing?.name ?? '');
  let baseUrl = $state(existing?.baseUrl ?? '');
  let apiKey = $state('');
  let tried = $state(false);
  let saving = $state(false);

  const usual = $derived(KINDS[kind]);
  const name = $derived(typedName.trim() || usual.name);
  const taken = $derived(!existing && !saving && !!mirror.setup?.providers.some((other) => other.name === name));
  const needsAddress = $derived(kind === 'openai-compatible');
  const lacksAddress = $derived(needsAddress && baseUrl.trim() === '');
  const keyHint = $derived(
    existing ? t('providers.keyKept') : usual.variable ? t('providers.keyHint', { variable: usual.variable }) : t('providers.keyOptional'),
  );

  async function save() {
    saving = true;
    try {
      await editSettings({ type: 'setProvider', name, kind, baseUrl: baseUrl.trim() || null, apiKey: apiKey.trim() || null });
      if (!existing) screen.dialog = { type: 'model', provider: name };
    } finally {
      saving = false;
    }
  }

  function submit() {
    tried = true;
    return taken || lacksAddress ? null : save();
  }
</script>

<Dialog title={t(existing ? 'providers.editTitle' : 'providers.add')} action={t(existing ? 'common.save' : 'common.continue')} {submit}>
  <fieldset>
    <legend class="visually-hidden">{t('providers.kind')}</legend>
    <div class="kinds">
      {#each Object.keys(KINDS) as ProviderKind[] as option (option)}
        <label class="check card small"><input type="radio" name="kind" value={option} bind:group={kind} />{t(`kind.${option}`)}</label>
      {/each}
    </div>
  </fieldset>
  <Field label={t('providers.key')} hint={keyHint}>
    {#snippet children(attributes)}<input class="input" type="password" autocomplete="off" {...attributes} bind:value={apiKey} />{/snippet}
  </Field>
  <Field
    label={t('providers.address')}
    required={needsAddress}
    hint={t(needsAddress ? 'providers.addressHint' : 'providers.addressOptional')}
    error={tried && lacksAddress ? t('form.missing') : undefined}
  >
    {#snippet children(attributes)}
      <input class="input" spellcheck="false" placeholder={usual.address} {...attributes} bind:value={baseUrl} />
    {/snippet}
  </Field>
  {#if !existing}
    <Field label={t('common.name')} error={tried && taken ? t('providers.taken', { name }) : undefined}>
      {#snippet children(attributes)}
        <input class="input" spellcheck="false" placeholder={usual.name} {...attributes} bind:value={typedName} />
      {/snippet}
    </Field>
  {/if}
</Dialog>

<style>
  .kinds {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(156px, 1fr));
    gap: 6px;
  }

  .check {
    align-items: center;
    padding: 8px 10px;
    border-radius: var(--border-radius-md);
    cursor: pointer;
    white-space: nowrap;
  }

  .check input {
    margin: 0;
  }

  .check:has(:checked) {
    border-color: var(--color-ring-primary);
    background: var(--color-background-info);
  }
</style>
