<!-- The search across chats. With `withCommands` it is the command palette, which lists commands first. -->
<script lang="ts">
  import { MessageSquare, TextSearch } from 'lucide';
  import { tick } from 'svelte';
  import type { Option } from '../controls/Options.svelte';
  import Picker from '../controls/Picker.svelte';
  import { search } from '../controls/search';
  import Dialog from '../dialogs/Dialog.svelte';
  import { finder } from '../find/finder.svelte';
  import { withoutMarks } from '../find/matches';
  import type { Hit } from '../host/bindings';
  import { host, problemOf } from '../host/door';
  import { formatAge, t } from '../i18n';
  import { listedChats } from '../state/library';
  import { openChat } from '../state/navigation';
  import { inTurn } from '../state/saving';
  import { screen } from '../state/screen.svelte';
  import { commands } from './commands';

  /** Leaves room in the list for the messages. */
  const MAX_TITLES = 20;

  let { withCommands }: { withCommands: boolean } = $props();
  let asked = $state('');
  let answer = $state.raw<{ query: string; hits: Hit[]; error?: string }>({ query: '', hits: [] });

  const title = $derived(t(withCommands ? 'palette.title' : 'search.title'));
  const empty = $derived(answer.error ?? t(asked === '' ? 'sidebar.empty' : asked === answer.query ? 'common.noMatch' : 'common.loading'));

  const ask = inTurn(async (query: string) => {
    answer = await host('search', { query }).then(
      (hits) => ({ query, hits }),
      (error) => ({ query, hits: [], error: problemOf(error).message }),
    );
  });

  function show({ chat, entry, excerpt }: Hit, query: string) {
    openChat(chat.id);
    const words = query.replaceAll('"', '').split(/\s+/);
    finder.openAt(entry, excerpt.toLowerCase().includes(words.join(' ').toLowerCase()) ? words.join(' ') : words[0]);
  }

  function find(query: string): Option[] {
    const { hits, query: answered } = answer;
    const chats = search(listedChats(), query, ({ title }) => [title]).slice(0, MAX_TITLES);
    const options: Option[] = [
      ...(withCommands ? search(commands(), query, ({ name, description }) => [name, description]) : []),
      ...chats.map(({ id, title, updatedAt }) => ({ name: title, icon: MessageSquare, tag: formatAge(updatedAt), choose: () => openChat(id) })),
      ...(query ? hits : []).map((hit) => ({
        name: hit.chat.title,
        icon: TextSearch,
        excerpt: { text: withoutMarks(hit.excerpt), query: answered },
        tag: formatAge(hit.createdAt),
        choose: () => show(hit, answered),
      })),
    ];
    return options.map((option) => ({ ...option, choose: () => closeThen(option.choose) }));
  }

  /** Closing gives the keyboard back to where it was, which must not undo what the choice does with it. */
  async function closeThen(run: () => void) {
    screen.dialog = null;
    await tick();
    run();
  }
</script>

<Dialog {title}>
  <Picker
    label={title}
    placeholder={t(withCommands ? 'palette.placeholder' : 'search.placeholder')}
    {empty}
    {find}
    onquery={(query) => ask((asked = query))}
  />
</Dialog>
