<!-- An argument of a prompt or a resource template, with its server's suggestions. -->
<script lang="ts">
  import Field from '../controls/Field.svelte';
  import { isComposing, stepInList } from '../controls/keys';
  import Options, { MAX_OPTIONS } from '../controls/Options.svelte';
  import type { PromptArgument } from '../host/bindings';
  import { t } from '../i18n';

  const PAUSE_MS = 120;

  interface Props {
    argument: PromptArgument;
    value: string;
    error?: string;
    complete: () => Promise<string[]>;
  }

  let { argument, value = $bindable(), error, complete }: Props = $props();
  const id = $props.id();
  let wanted = $state(false);
  let suggestions = $state.raw<string[]>([]);
  let active = $state(-1);

  const options = $derived(
    (wanted ? suggestions : [])
      .filter((name) => name !== value)
      .slice(0, MAX_OPTIONS)
      .map((name) => ({ name, choose: () => ([value, wanted] = [name, false]) })),
  );

  $effect(() => {
    void value;
    active = -1;
    if (!wanted) return;
    let current = true;
    // Many servers offer no completion; the field works without it.
    const timer = setTimeout(() => complete().then((found) => current && (suggestions = found), () => {}), PAUSE_MS);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  });

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event) || options.length === 0) return;
    active = stepInList(event, active, options.length) ?? active;
    if (event.key === 'Enter' && options[active]) options[active].choose();
    else if (event.key === 'Escape') wanted = false;
    else return;
    event.preventDefault();
  }
</script>

<Field label={argument.name} hint={argument.description} required={argument.required} {error}>
  {#snippet children(attributes)}
    <div class="anchor">
      <input
        class="input"
        role="combobox"
        aria-expanded={options.length > 0}
        aria-controls={id}
        aria-activedescendant={options[active] && `${id}-${active}`}
        {...attributes}
        bind:value
        onfocus={() => (wanted = true)}
        oninput={() => (wanted = true)}
        onblur={() => (wanted = false)}
        {onkeydown}
      />
      {#if options.length > 0}
        <div class="floating"><Options {id} label={t('composer.suggestions')} {options} {active} /></div>
      {/if}
    </div>
  {/snippet}
</Field>

<style>
  .anchor {
    position: relative;
  }

  .floating {
    position: absolute;
    inset-inline: 0;
    margin-block-start: 4px;
    padding: 4px;
  }
</style>
