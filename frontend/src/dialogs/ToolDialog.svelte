<script lang="ts">
  import { untrack } from 'svelte';
  import Button from '../controls/Button.svelte';
  import Field from '../controls/Field.svelte';
  import { SchemaForm } from '../forms/form.svelte';
  import SchemaFields from '../forms/SchemaFields.svelte';
  import { readJson } from '../forms/values';
  import type { Tool } from '../host/bindings';
  import { t } from '../i18n';
  import { runTool } from '../state/actions';
  import About from './About.svelte';
  import Dialog from './Dialog.svelte';

  let { server, tool, chat }: { server: string; tool: Tool; chat: number | null } = $props();

  const form = untrack(() => new SchemaForm(tool.inputSchema));
  /** The arguments as JSON, for what the form cannot express. */
  let json = $state(form.fields.length > 0 ? null : '{}');
  let error = $state<string>();

  function typedValues(text: string): Record<string, unknown> | null {
    const reading = readJson(text);
    if ('error' in reading) error = reading.error;
    else if (typeof reading.value !== 'object' || !reading.value || Array.isArray(reading.value)) error = t('form.notObject');
    else return reading.value as Record<string, unknown>;
    return null;
  }

  function submit() {
    error = undefined;
    const values = json === null ? form.submit() : typedValues(json);
    return values && runTool(chat, server, tool.name, values);
  }
</script>

<Dialog title={tool.title || tool.name} action={t('tool.run')} {submit}>
  <About {server} description={tool.description} />
  {#if json === null}
    <SchemaFields {form} />
  {:else}
    <Field label={t('call.arguments')} {error}>
      {#snippet children(attributes)}
        <textarea class="input code" rows="10" spellcheck="false" {...attributes} bind:value={json} {@attach (field) => field.focus()}></textarea>
      {/snippet}
    </Field>
  {/if}
  {#snippet aside()}
    {#if json === null}<Button quiet compact label={t('tool.asJson')} onclick={() => (json = JSON.stringify(form.values(), null, 2))} />{/if}
  {/snippet}
</Dialog>
