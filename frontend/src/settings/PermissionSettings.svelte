<script lang="ts">
  import Button from '../controls/Button.svelte';
  import Field from '../controls/Field.svelte';
  import Notice from '../controls/Notice.svelte';
  import type { Setup } from '../host/bindings';
  import { t } from '../i18n';
  import { editSettings } from '../state/actions';
  import { screen } from '../state/screen.svelte';
  import { Task } from '../state/task.svelte';
  import Grants from './Grants.svelte';
  import Section from './Section.svelte';

  const SHIPPED = ['strict', 'default', 'permissive'] as const;

  let { setup }: { setup: Setup } = $props();

  const id = $props.id();
  const task = new Task();
  const own = $derived(!SHIPPED.some((name) => name === setup.policy));
  let path = $derived(own ? setup.policy : '');

  const setPolicy = (policy: string) => editSettings({ type: 'setPolicy', policy });

  /** The mark moves when the host has made the change. */
  function choose(event: Event, policy: string) {
    event.preventDefault();
    if (policy === setup.policy) return;
    if (policy !== 'permissive') void task.run(() => setPolicy(policy));
    else screen.confirm({ title: t('policy.loosenTitle'), text: t('policy.loosenText'), action: t('policy.loosen'), run: () => setPolicy(policy) });
  }

  function useFile(event: Event) {
    event.preventDefault();
    void task.run(() => setPolicy(path.trim()));
  }
</script>

<Section title={t('policy.title')} hint={t('policy.hint')}>
  <div class="card rows">
    {#each SHIPPED as policy (policy)}
      <label class="check">
        <input
          type="radio"
          name={id}
          aria-label={t(`policy.${policy}`)}
          aria-describedby="{id}-{policy}"
          checked={policy === setup.policy}
          onclick={(event) => choose(event, policy)}
        />
        <span class="grow">
          <span class="strong">{t(`policy.${policy}`)}</span>
          <span id="{id}-{policy}" class="about small muted">{t(`policy.${policy}Hint`)}</span>
        </span>
      </label>
    {/each}
    <form onsubmit={useFile}>
      <Field label={t('policy.own')} hint={t(own ? 'policy.ownInForce' : 'policy.ownHint')}>
        {#snippet children(attributes)}
          <div class="row">
            <input class="input code" spellcheck="false" placeholder={t('policy.ownExample')} {...attributes} bind:value={path} />
            <Button type="submit" label={t('policy.useFile')} disabled={path.trim() === '' || path === setup.policy} />
          </div>
        {/snippet}
      </Field>
    </form>
  </div>
  {#if task.error}<Notice tone="danger" text={task.error} />{/if}
  {#if setup.sandboxProblem}<Notice tone="warning" text={t('sandbox.off')} detail={setup.sandboxProblem} />{/if}
</Section>

<Grants />

<style>
  label {
    gap: 10px;
    padding: 10px 14px;
    cursor: pointer;
  }

  .about {
    display: block;
  }
</style>
