<script lang="ts">
  import { ClipboardCopy } from 'lucide';
  import Button from '../controls/Button.svelte';
  import CopyButton from '../controls/CopyButton.svelte';
  import Loaded from '../controls/Loaded.svelte';
  import { host } from '../host/door';
  import { t } from '../i18n';
  import { copyDiagnostics } from '../state/diagnostics';
  import { attempt } from '../state/screen.svelte';
  import Section from './Section.svelte';

  const FACTS = ['version', 'engine', 'settingsFile', 'dataFolder', 'logFile'] as const;
  const request = host('about');
</script>

<Section title={t('about.title')} hint={t('about.hint')}>
  <Loaded {request}>
    {#snippet children(about)}
      <dl class="card rows">
        {#each FACTS as fact (fact)}
          {const name = t(`about.${fact}`)}
          <div class="row wrap">
            <dt>{name}</dt>
            <dd class="row grow">
              <code class="grow verbatim muted">{about[fact]}</code>
              <CopyButton text={about[fact]} label={t('about.copy', { name })} />
            </dd>
          </div>
        {/each}
      </dl>
    {/snippet}
  </Loaded>
</Section>

<Section title={t('diagnostics.title')} hint={t('diagnostics.hint')}>
  <div class="row">
    <Button icon={ClipboardCopy} label={t('diagnostics.copy')} onclick={() => attempt(copyDiagnostics())} />
  </div>
</Section>

<style>
  dl > .row {
    row-gap: 0;
  }

  dt {
    flex-basis: 110px;
  }

  dd {
    flex-basis: 260px;
  }
</style>
