<script lang="ts">
  import Picker from '../controls/Picker.svelte';
  import { search } from '../controls/search';
  import { t } from '../i18n';
  import { apps, expectView, openApp } from '../state/actions';
  import { screen } from '../state/screen.svelte';
  import { appIcon } from '../views/app-icon';
  import Dialog from './Dialog.svelte';

  expectView();

  function find(query: string) {
    return search(apps(), query, ({ server, tool }) => [tool.title || tool.name, tool.name, server, tool.description]).map((app) => ({
      name: app.tool.title || app.tool.name,
      icon: appIcon(app.tool),
      description: app.tool.description,
      tag: app.server,
      choose() {
        screen.dialog = null;
        openApp(app);
      },
    }));
  }
</script>

<Dialog title={t('sidebar.apps')}>
  <Picker label={t('apps.search')} placeholder={t('apps.search')} empty={t(apps().length > 0 ? 'common.noMatch' : 'apps.none')} {find} />
</Dialog>
