<script lang="ts">
  import { Check, Circle, PenLine, Plus } from 'lucide';
  import { SvelteMap } from 'svelte/reactivity';
  import Button from '../controls/Button.svelte';
  import Notice from '../controls/Notice.svelte';
  import Picker from '../controls/Picker.svelte';
  import { search } from '../controls/search';
  import { host, problemOf } from '../host/door';
  import { t } from '../i18n';
  import { changeChatOptions, chatOptions, modelInUse } from '../models/options.svelte';
  import { editSettings } from '../state/actions';
  import { mirror } from '../state/mirror.svelte';
  import { screen } from '../state/screen.svelte';
  import { Task } from '../state/task.svelte';
  import Dialog from './Dialog.svelte';

  let { only }: { only?: string } = $props();

  const task = new Task();
  const chat = mirror.chat;
  const forChat = !screen.settings;
  const hasDefault = !!mirror.setup?.model;
  const inUse = forChat ? modelInUse() : mirror.setup?.model;
  let asDefault = $state(!forChat || !hasDefault);
  const lists = new SvelteMap<string, string[]>();
  const errors = new SvelteMap<string, string>();
  const providers = $derived(only ? [only] : (mirror.setup?.providers.map(({ name }) => name) ?? []));
  const loading = $derived(providers.some((name) => !lists.has(name) && !errors.has(name)));

  $effect(() => {
    for (const provider of providers) {
      host('list_models', { provider }).then(
        (models) => lists.set(provider, models),
        (error) => errors.set(provider, problemOf(error).message),
      );
    }
  });

  async function use(model: string) {
    if (asDefault) await editSettings({ type: 'setModel', model });
    if (forChat && (!asDefault || chatOptions(chat).model)) await changeChatOptions(chat, { model: asDefault ? null : model });
  }

  async function choose(model: string) {
    if (await task.run(() => use(model))) screen.dialog = null;
  }

  function find(query: string) {
    const all = providers.flatMap((provider) => (lists.get(provider) ?? []).map((name) => ({ provider, name, current: `${provider}/${name}` === inUse })));
    all.sort((a, b) => Number(b.current) - Number(a.current));
    const listed = search(all, query, ({ name, provider }) => [name, provider]).map(({ provider, name, current }) => ({
      name,
      icon: current ? Check : Circle,
      description: current ? t('models.inUse') : null,
      tag: provider,
      choose: () => choose(`${provider}/${name}`),
    }));
    // A provider may serve more than it lists, or list nothing.
    const typed = providers
      .filter((provider) => query && !lists.get(provider)?.includes(query))
      .map((provider) => ({ name: t('models.use', { name: query }), icon: PenLine, tag: provider, choose: () => choose(`${provider}/${query}`) }));
    return [...listed, ...typed];
  }

  function edit(name: string) {
    screen.dialog = { type: 'provider', provider: mirror.setup?.providers.find((provider) => provider.name === name) };
  }
</script>

<Dialog title={t('models.choose')}>
  <Picker label={t('models.model')} placeholder={t('models.search')} empty={t(loading ? 'models.loading' : 'models.none')} {find} />
  {#each errors as [provider, error] (provider)}
    <Notice tone="warning" text={t('models.listFailed', { provider })} detail={error}>
      <Button compact label={t('providers.edit', { name: provider })} onclick={() => edit(provider)} />
    </Notice>
  {/each}
  {#if forChat && hasDefault}
    <label class="check small"><input type="checkbox" bind:checked={asDefault} />{t('models.asDefault')}</label>
  {/if}
  {#if task.error}<Notice tone="danger" text={task.error} />{/if}
  {#snippet aside()}
    <Button quiet compact icon={Plus} label={t('providers.add')} onclick={() => (screen.dialog = { type: 'provider' })} />
  {/snippet}
</Dialog>
