<script lang="ts">
  import { Minus, Plus } from 'lucide';
  import IconButton from '../controls/IconButton.svelte';
  import { locale, t } from '../i18n';
  import { preferences, stepZoom } from '../state/preferences.svelte';
  import { shortcuts } from '../state/shortcuts';
  import Section from './Section.svelte';

  const THEMES = ['system', 'light', 'dark'] as const;
  const id = $props.id();
</script>

<Section title={t('settings.appearance')} hint={t('appearance.hint')}>
  <div class="card rows">
    <div class="row wrap themes" role="radiogroup" aria-labelledby={id}>
      <span {id} class="grow strong">{t('appearance.theme')}</span>
      <div class="row wrap themes">
        {#each THEMES as theme (theme)}
          <label class="check"><input type="radio" name={id} value={theme} bind:group={preferences.theme.value} />{t(`theme.${theme}`)}</label>
        {/each}
      </div>
    </div>
    <div class="row">
      <span class="grow strong">{t('appearance.zoom')}</span>
      <IconButton icon={Minus} label={t('shortcut.zoomOut')} onclick={() => stepZoom(-1)} />
      <output>{preferences.zoom.value.toLocaleString(locale, { style: 'percent' })}</output>
      <IconButton icon={Plus} label={t('shortcut.zoomIn')} onclick={() => stepZoom(1)} />
    </div>
  </div>
</Section>

<Section title={t('shortcut.title')} hint={t('shortcut.hint')}>
  <dl class="card rows">
    {#each Object.values(shortcuts) as { label, keys } (label)}
      <div class="row">
        <dt class="grow">{t(label)}</dt>
        <dd><kbd class="badge">{keys[0]}</kbd></dd>
      </div>
    {/each}
  </dl>
</Section>

<style>
  .themes {
    gap: 8px 16px;
  }

  .themes .grow {
    flex-basis: 80px;
  }
</style>
