<!-- The composer's buttons for the chat's tools and model. -->
<script lang="ts">
  import { ChevronDown, SlidersHorizontal } from 'lucide';
  import Icon from '../controls/Icon.svelte';
  import { t } from '../i18n';
  import { chooseModel, connectedServers } from '../state/actions';
  import { screen } from '../state/screen.svelte';
  import { chatOptions, modelInUse, shortName } from './options.svelte';
  import { countTools } from './switches';

  const model = $derived(modelInUse());
  const off = $derived(chatOptions().off);
  const count = $derived(off.length > 0 ? countTools(connectedServers(), off) : null);
  const fraction = $derived(count && count.on < count.all ? t('switches.fraction', count) : '');
</script>

<button
  type="button"
  class={['button quiet', fraction ? 'compact' : 'square']}
  aria-label={`${t('switches.title')} ${fraction}`.trim()}
  aria-haspopup="dialog"
  title={t('switches.title')}
  onclick={() => (screen.dialog = { type: 'switches' })}
>
  <Icon icon={SlidersHorizontal} />{fraction}
</button>
<span class="grow"></span>
<button
  type="button"
  class="model button quiet compact"
  aria-label={t('composer.model', { model: model ?? t('composer.noModel') })}
  title={model}
  onclick={chooseModel}
>
  <bdi class="truncate">{model ? shortName(model) : t('composer.noModel')}</bdi>
  <Icon icon={ChevronDown} size={14} />
</button>

<style>
  button {
    font-weight: var(--font-weight-normal);
  }

  .model {
    flex: 0 1 auto;
    gap: 4px;
    min-inline-size: 0;
  }
</style>
