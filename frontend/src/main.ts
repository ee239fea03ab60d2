import './theme/base.css';
import './theme/controls.css';
import { flushSync, mount } from 'svelte';
import App from './App.svelte';
import { attempt } from './state/screen.svelte';
import { connect } from './state/session.svelte';

mount(App, { target: document.body });
// The environment includes a width, so the page has to be laid out first.
flushSync();
attempt(connect());
