<!-- The arguments of a prompt or of a resource template. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import CompletedField from '../forms/CompletedField.svelte';
  import type { Completing, PromptArgument } from '../host/bindings';
  import { host } from '../host/door';
  import { t } from '../i18n';
  import About from './About.svelte';
  import Dialog from './Dialog.svelte';

  interface Props {
    server: string;
    title: string;
    description: string | null;
    action: string;
    target: Completing;
    fields: PromptArgument[];
    submit: (values: Record<string, string>) => Promise<unknown>;
  }

  let { server, title, description, action, target, fields, submit }: Props = $props();

  const texts = $state(untrack(() => fields.map(() => '')));
  let tried = $state(false);
  const values = $derived(Object.fromEntries(fields.map(({ name }, index) => [name, texts[index]]).filter(([, text]) => text !== '')));
  const missing = $derived(fields.map(({ required }, index) => required && texts[index] === ''));

  function submitIfComplete() {
    tried = true;
    return missing.includes(true) ? null : submit(values);
  }
</script>

<Dialog {title} {action} submit={submitIfComplete}>
  <About {server} {description} />
  {#each fields as argument, index (index)}
    <CompletedField
      {argument}
      bind:value={texts[index]}
      error={tried && missing[index] ? t('form.missing') : undefined}
      complete={() => host('complete', { server, target, argument: argument.name, arguments: { ...values, [argument.name]: texts[index] } })}
    />
  {/each}
</Dialog>
