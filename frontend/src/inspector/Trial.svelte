<!-- Shows a view as another host would. All of it ends when the inspector is shut. -->
<script lang="ts">
  import Field from '../controls/Field.svelte';
  import type { Capability, Position, View } from '../host/bindings';
  import { host } from '../host/door';
  import { locale, t } from '../i18n';
  import { actOnView } from '../state/actions';
  import { attempt } from '../state/screen.svelte';
  import { inspector } from './state.svelte';

  const WIDTHS = [280, 320, 375, 480, 640];
  const CAPABILITIES: Capability[] = [
    'serverTools', 'serverResources', 'openLinks', 'downloadFile', 'message',
    'updateModelContext', 'sampling', 'viewState', 'displayModes', 'styles',
  ];

  let { view }: { view: View } = $props();
  const { trial } = inspector;
  const withheld = $derived(trial.withheld[view.id] ?? []);
  const positions: Position[] = $derived([...view.modes, 'pinned']);
  let localeError = $state<string>();

  function setLocale(typed: string) {
    try {
      trial.locale = typed.trim() ? Intl.getCanonicalLocales(typed.trim().replaceAll('_', '-'))[0] : null;
      localeError = undefined;
    } catch {
      localeError = t('inspector.badLocale');
    }
  }

  function toggle(capability: Capability) {
    const capabilities = CAPABILITIES.filter((each) => withheld.includes(each) !== (each === capability));
    trial.withheld[view.id] = capabilities;
    attempt(host('withhold', { view: view.id, capabilities }));
  }
</script>

<div class="grid">
  <Field label={t('inspector.theme')}>
    {#snippet children(control)}
      <select class="input" {...control} bind:value={trial.theme}>
        <option value={null}>{t('inspector.asSet')}</option>
        <option value="light">{t('inspector.light')}</option>
        <option value="dark">{t('inspector.dark')}</option>
      </select>
    {/snippet}
  </Field>
  <Field label={t('inspector.locale')} error={localeError}>
    {#snippet children(control)}
      <input class="input" spellcheck="false" placeholder={locale} value={trial.locale} {...control} onchange={({ currentTarget }) => setLocale(currentTarget.value)} />
    {/snippet}
  </Field>
  <Field label={t('inspector.width')}>
    {#snippet children(control)}
      <select class="input" {...control} bind:value={trial.width}>
        <option value={null}>{t('inspector.fullWidth')}</option>
        {#each WIDTHS as width (width)}<option value={width}>{t('inspector.pixels', { width })}</option>{/each}
      </select>
    {/snippet}
  </Field>
  <Field label={t('inspector.mode')}>
    {#snippet children(control)}
      <select class="input" {...control} bind:value={() => view.position, (position) => actOnView(view.id, { type: 'move', position })}>
        {#each positions as position (position)}<option value={position}>{t(`inspector.mode.${position}`)}</option>{/each}
      </select>
    {/snippet}
  </Field>
</div>
<label class="check">
  <input type="checkbox" bind:checked={trial.textOnly} onchange={() => view.position !== 'inline' && actOnView(view.id, { type: 'move', position: 'inline' })} />
  {t('inspector.textOnly')}
</label>
<fieldset>
  <legend class="strong">{t('inspector.withhold')}</legend>
  <p class="caption">{t('inspector.withholdHint')}</p>
  <div class="grid checks">
    {#each CAPABILITIES as capability (capability)}
      <label class="check"><input type="checkbox" checked={withheld.includes(capability)} onchange={() => toggle(capability)} /><code>{capability}</code></label>
    {/each}
  </div>
</fieldset>
<p class="caption">{t('inspector.trialEnds')}</p>

<style>
  .grid {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(165px, 1fr));
    gap: 12px;
  }

  .checks {
    gap: 0 12px;
    padding-block-start: 6px;
  }
</style>
