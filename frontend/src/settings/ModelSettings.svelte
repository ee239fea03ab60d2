<script lang="ts">
  import { Pencil, Plus, Trash2 } from 'lucide';
  import Button from '../controls/Button.svelte';
  import IconButton from '../controls/IconButton.svelte';
  import type { Setup } from '../host/bindings';
  import { t } from '../i18n';
  import { presetOf } from '../models/presets';
  import { chooseModel, editSettings } from '../state/actions';
  import { screen } from '../state/screen.svelte';
  import Section from './Section.svelte';

  let { setup }: { setup: Setup } = $props();

  function remove(name: string) {
    screen.confirm({
      title: t('providers.removeTitle', { name }),
      text: t('providers.removeText'),
      action: t('common.remove'),
      run: () => editSettings({ type: 'removeProvider', name }),
    });
  }
</script>

{#if setup.providers.length > 0}
  <Section title={t('models.default')} hint={t('models.hint')}>
    <div class="card rows">
      <div class="row">
        <p class={['grow verbatim', setup.model ? 'strong' : 'muted']}>{setup.model ?? t('composer.noModel')}</p>
        <Button label={t('models.choose')} onclick={chooseModel} />
      </div>
    </div>
  </Section>
{/if}

<Section title={t('providers.title')} hint={t('providers.hint')}>
  {#snippet actions()}
    <Button primary icon={Plus} label={t('providers.add')} onclick={() => (screen.dialog = { type: 'provider' })} />
  {/snippet}
  {#if setup.providers.length > 0}
    <ul class="card rows">
      {#each setup.providers as provider (provider.name)}
        {const { name } = $derived(provider)}
        <li class="row">
          <div class="grow">
            <p class="strong truncate">{name}</p>
            <p class="small muted truncate">{[t(`preset.${presetOf(provider)}`), provider.baseUrl].filter(Boolean).join(' · ')}</p>
          </div>
          <IconButton icon={Pencil} label={t('providers.edit', { name })} onclick={() => (screen.dialog = { type: 'provider', provider })} />
          <IconButton icon={Trash2} label={t('common.removeNamed', { name })} onclick={() => remove(name)} />
        </li>
      {/each}
    </ul>
  {:else}
    <p class="empty">{t('providers.none')}</p>
  {/if}
</Section>
