import { AppWindow, Braces, FileText, SquareSlash, Wrench } from 'lucide';
import type { Option } from '../controls/Options.svelte';
import { search } from '../controls/search';
import type { Prompt, Resource } from '../host/bindings';
import { modelInUse } from '../models/options.svelte';
import { attemptWithModel, connectedServers, offeredTools, sendPrompt, startTool } from '../state/actions';
import { mirror } from '../state/mirror.svelte';
import { screen } from '../state/screen.svelte';
import type { Draft } from './drafts.svelte';
import type { Trigger } from './trigger';

function startPrompt(server: string, prompt: Prompt): void {
  if (prompt.arguments.length > 0 && modelInUse()) screen.dialog = { type: 'prompt', server, prompt };
  else attemptWithModel(sendPrompt(server, prompt.name, {}));
}

function attach(draft: Draft, server: string, resource: Resource): void {
  if (resource.isTemplate) screen.dialog = { type: 'template', server, resource, done: (uri) => draft.attach({ server, uri, name: uri }) };
  else draft.attach({ server, uri: resource.uri, name: resource.name });
}

function commands(): Option[] {
  const tools = offeredTools().map((offered) => ({
    name: offered.tool.name,
    icon: offered.tool.hasView ? AppWindow : Wrench,
    description: offered.tool.description,
    tag: offered.server,
    choose: () => startTool(offered, mirror.chat),
  }));
  const prompts = connectedServers().flatMap(({ name: server, prompts }) =>
    prompts.map((prompt) => ({
      name: prompt.name,
      icon: SquareSlash,
      description: prompt.description,
      tag: server,
      choose: () => startPrompt(server, prompt),
    })),
  );
  return [...tools, ...prompts];
}

function resources(draft: Draft): Option[] {
  return connectedServers().flatMap(({ name: server, resources }) =>
    resources
      // A view's HTML is of no use to a model.
      .filter(({ uri }) => !uri.startsWith('ui://'))
      .map((resource) => ({
        name: resource.name,
        icon: resource.isTemplate ? Braces : FileText,
        description: resource.description ?? resource.uri,
        tag: server,
        choose: () => attach(draft, server, resource),
      })),
  );
}

export function suggestions({ sign, query }: Trigger, draft: Draft): Option[] {
  return search(sign === '/' ? commands() : resources(draft), query, ({ name, tag, description }) => [name, `${tag}/${name}`, description]);
}
