import './theme/base.css';
import './theme/controls.css';
import './theme/mirrored.css';
import { flushSync, mount } from 'svelte';
import App from './App.svelte';
import { language, loadLanguage, locale } from './i18n';
import { directionOf } from './i18n/language';
import { attempt } from './state/screen.svelte';
import { connect } from './state/session.svelte';

document.documentElement.lang = language;
document.documentElement.dir = directionOf(locale);

void loadLanguage().then(() => {
  mount(App, { target: document.body });
  // The environment includes a width, so the page has to be laid out first.
  flushSync();
  attempt(connect());
});
