<!-- Why a reply failed, and the buttons that can mend that. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Button from '../controls/Button.svelte';
  import Notice from '../controls/Notice.svelte';
  import type { Cause } from '../host/bindings';
  import { t } from '../i18n';
  import { chooseModel } from '../state/actions';
  import { mirror } from '../state/mirror.svelte';
  import { screen } from '../state/screen.svelte';

  const REMEDIES: Partial<Record<Cause, 'provider' | 'model'>> = {
    settings: 'provider',
    unreachable: 'provider',
    badKey: 'provider',
    unknownModel: 'model',
    busy: 'model',
    contextFull: 'model',
  };

  interface Props {
    reason: string;
    cause: Cause | null;
    /** As `provider/model`. */
    model: string;
    /** Nothing has followed it. */
    current: boolean;
    children: Snippet;
  }

  let { reason, cause, model, current, children }: Props = $props();
  const remedy = $derived(current && cause ? REMEDIES[cause] : undefined);
  const provider = $derived(mirror.setup?.providers.find(({ name }) => model.startsWith(`${name}/`)));
</script>

<Notice tone={current ? 'danger' : 'neutral'} text={t(cause ? `cause.${cause}` : 'reply.failed')} detail={reason}>
  {#if remedy === 'model'}
    <Button compact label={t('models.choose')} onclick={chooseModel} />
  {:else if remedy && provider}
    <Button compact label={t('providers.editTitle')} onclick={() => (screen.dialog = { type: 'provider', provider })} />
  {/if}
  {@render children()}
</Notice>
