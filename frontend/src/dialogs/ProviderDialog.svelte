<script lang="ts">
  import { untrack } from 'svelte';
  import Field from '../controls/Field.svelte';
  import type { Provider } from '../host/bindings';
  import { host } from '../host/door';
  import { t } from '../i18n';
  import LocalProviders from '../models/LocalProviders.svelte';
  import { addressFor, PRESET_NAMES, presetOf, PRESETS, unusedName, type PresetName } from '../models/presets';
  import { editSettings } from '../state/actions';
  import { mirror } from '../state/mirror.svelte';
  import { attempt, screen } from '../state/screen.svelte';
  import Dialog from './Dialog.svelte';

  let props: { provider?: Provider } = $props();
  const existing = untrack(() => props.provider);
  // As they were before this dialog added one.
  const others = untrack(() => mirror.setup?.providers ?? []);

  let chosen = $state<PresetName>(existing ? presetOf(existing) : 'anthropic');
  let typedName = $state(existing?.name ?? '');
  let address = $state(existing?.baseUrl ?? '');
  let key = $state('');
  let tried = $state(false);
  let variablesSet = $state.raw<string[]>([]);
  let touched = !!existing;
  let radios: HTMLElement;

  const preset = $derived(PRESETS[chosen]);
  const usualName = $derived(unusedName(chosen, others));
  const name = $derived(typedName.trim() || usualName);
  const taken = $derived(!existing && others.some((other) => other.name === name));
  const baseUrl = $derived(addressFor(chosen, address));
  // A key from the environment is not for an address that someone typed in place of its own.
  const ownAddress = $derived(chosen === 'bedrock' || !!preset.example || address.trim() === '');
  const variable = $derived(ownAddress && !existing ? variableOf(chosen) : undefined);
  const needsKey = $derived(!existing && !!preset.variables && chosen !== 'bedrock' && ownAddress && !variable);
  const lacksKey = $derived(needsKey && key.trim() === '');
  const lacksAddress = $derived(!!preset.example && !baseUrl);

  function variableOf(name: PresetName): string | undefined {
    return PRESETS[name].variables?.find((variable) => variablesSet.includes(variable));
  }

  function keyHint(): string {
    if (existing) return t('providers.keyKept');
    if (variable) return t('providers.keyFound', { variable });
    if (chosen === 'bedrock') return t('providers.keyAws');
    return t(preset.variables ? 'providers.keyHint' : 'providers.keyOptional');
  }

  function addressHint(): string {
    if (chosen === 'bedrock') return t('providers.regionHint');
    if (chosen === 'azure') return t('providers.azureHint');
    return t(preset.example ? 'providers.addressHint' : 'providers.addressOptional');
  }

  async function offerKeyOfEnvironment() {
    variablesSet = await host('variables_set', { names: Object.values(PRESETS).flatMap(({ variables = [] }) => variables) });
    const ready = PRESET_NAMES.find((name) => variableOf(name) && !others.some((other) => presetOf(other) === name));
    if (!ready || touched) return;
    chosen = ready;
    if (radios?.contains(document.activeElement)) radios.querySelector<HTMLElement>(`[value="${ready}"]`)?.focus();
  }
  attempt(offerKeyOfEnvironment());

  async function save(provider: Provider, apiKey: string | null) {
    await editSettings({ type: 'setProvider', ...provider, apiKey });
    if (!existing) screen.dialog = { type: 'model', provider: provider.name };
  }

  async function useLocal(found: Provider) {
    const known = others.find(({ baseUrl }) => baseUrl === found.baseUrl);
    if (known) screen.dialog = { type: 'model', provider: known.name };
    else await save({ ...found, name: unusedName(found.name, others) }, null);
  }

  function submit() {
    tried = true;
    if (taken || lacksKey || lacksAddress) return null;
    const reference = variable && preset.namesVariable ? `\${env:${variable}}` : null;
    // What is shown of an address has its references resolved and its secrets masked.
    const unchanged = address === existing?.baseUrl;
    return save({ name, kind: preset.kind, baseUrl: unchanged ? '' : baseUrl }, key.trim() || reference);
  }
</script>

<Dialog title={t(existing ? 'providers.editTitle' : 'providers.add')} action={t(existing ? 'common.save' : 'common.continue')} {submit}>
  <fieldset bind:this={radios} onchange={() => ([touched, tried, address] = [true, false, ''])}>
    <legend class="visually-hidden">{t('providers.kind')}</legend>
    <div class="kinds">
      {#each PRESET_NAMES as option (option)}
        <label class={['check card small', { chosen: option === chosen }]}><input type="radio" name="kind" value={option} bind:group={chosen} />{t(`preset.${option}`)}</label>
      {/each}
    </div>
  </fieldset>
  {#if !existing}<LocalProviders use={useLocal} />{/if}
  <Field label={t('providers.key')} required={needsKey} hint={keyHint()} error={tried && lacksKey ? t('form.missing') : undefined}>
    {#snippet children(attributes)}
      <input class="input" type="password" autocomplete="off" {...attributes} bind:value={key} oninput={() => (touched = true)} />
    {/snippet}
  </Field>
  <Field
    label={t(chosen === 'bedrock' ? 'providers.region' : 'providers.address')}
    required={!!preset.example}
    hint={addressHint()}
    error={tried && lacksAddress ? t('form.missing') : undefined}
  >
    {#snippet children(attributes)}
      {const placeholder = $derived(chosen === 'bedrock' ? 'us-east-1' : (preset.address ?? preset.example))}
      <input class="input" dir="ltr" spellcheck="false" {placeholder} {...attributes} bind:value={address} />
    {/snippet}
  </Field>
  {#if !existing}
    <Field label={t('common.name')} error={tried && taken ? t('providers.taken', { name }) : undefined}>
      {#snippet children(attributes)}
        <input class="input" spellcheck="false" placeholder={usualName} {...attributes} bind:value={typedName} />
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
    padding: 6px 10px;
    border-radius: var(--border-radius-md);
    cursor: pointer;
    white-space: nowrap;
  }

  .check input {
    margin: 0;
  }

  .check.chosen {
    border-color: var(--color-ring-primary);
    background: var(--color-background-info);
  }
</style>
