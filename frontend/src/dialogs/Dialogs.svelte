<!-- The one dialog that is open. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { expand, variablesOf } from '../forms/templates';
  import { t } from '../i18n';
  import Palette from '../palette/Palette.svelte';
  import SwitchesDialog from '../models/SwitchesDialog.svelte';
  import { sendPrompt } from '../state/actions';
  import type { Dialog as Wanted } from '../state/screen.svelte';
  import AddServerDialog from './AddServerDialog.svelte';
  import ArgumentsDialog from './ArgumentsDialog.svelte';
  import Dialog from './Dialog.svelte';
  import ImportDialog from './ImportDialog.svelte';
  import LauncherDialog from './LauncherDialog.svelte';
  import ModelDialog from './ModelDialog.svelte';
  import ProviderDialog from './ProviderDialog.svelte';
  import RenameDialog from './RenameDialog.svelte';
  import ToolDialog from './ToolDialog.svelte';

  let props: { dialog: Wanted } = $props();
  // It is still read while this closes, when the screen no longer has it.
  const dialog = untrack(() => props.dialog);
</script>

{#if dialog.type === 'confirm'}
  <Dialog danger title={dialog.title} action={dialog.action} submit={dialog.run}><p class="verbatim">{dialog.text}</p></Dialog>
{:else if dialog.type === 'rename'}
  <RenameDialog chat={dialog.chat} />
{:else if dialog.type === 'launcher'}
  <LauncherDialog />
{:else if dialog.type === 'palette'}
  <Palette withCommands={dialog.withCommands} />
{:else if dialog.type === 'tool'}
  <ToolDialog server={dialog.server} tool={dialog.tool} chat={dialog.chat} />
{:else if dialog.type === 'prompt'}
  {const { server, prompt } = $derived(dialog)}
  <ArgumentsDialog
    {server}
    title={prompt.title || prompt.name}
    description={prompt.description}
    action={t('prompt.send')}
    target={{ type: 'prompt', name: prompt.name }}
    fields={prompt.arguments}
    submit={(values) => sendPrompt(server, prompt.name, values)}
  />
{:else if dialog.type === 'template'}
  {const { server, resource, done } = $derived(dialog)}
  <ArgumentsDialog
    {server}
    title={resource.name}
    description={resource.description ?? resource.uri}
    action={t('template.attach')}
    target={{ type: 'template', uri: resource.uri }}
    fields={variablesOf(resource.uri).map((variable) => ({ ...variable, description: null }))}
    submit={async (values) => done(expand(resource.uri, values))}
  />
{:else if dialog.type === 'provider'}
  <ProviderDialog provider={dialog.provider} />
{:else if dialog.type === 'model'}
  <ModelDialog only={dialog.provider} />
{:else if dialog.type === 'switches'}
  <SwitchesDialog />
{:else if dialog.type === 'addServer'}
  <AddServerDialog />
{:else}
  <ImportDialog pasted={dialog.text} />
{/if}
