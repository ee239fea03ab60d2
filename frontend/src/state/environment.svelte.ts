import { MediaQuery } from 'svelte/reactivity';
import type { Environment, Theme } from '../host/bindings';
import { locale } from '../i18n';
import { inspector } from '../inspector/state.svelte';
import { tokens } from '../theme/tokens';
import { preferences } from './preferences.svelte';
import { screen } from './screen.svelte';

/** The border and padding on both sides of a view's frame. */
export const FRAME_INSET = 10;

const dark = new MediaQuery('prefers-color-scheme: dark');
const hover = new MediaQuery('hover: hover');

export function themeChoice(): Theme | 'system' {
  return inspector.trial.theme ?? preferences.theme.value;
}

export function theme(): Theme {
  const choice = themeChoice();
  if (choice !== 'system') return choice;
  return dark.current ? 'dark' : 'light';
}

export function environment(): Environment {
  return {
    theme: theme(),
    variables: tokens(theme()),
    locale: inspector.trial.locale ?? locale,
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    touch: navigator.maxTouchPoints > 0,
    hover: hover.current,
    inlineWidth: Math.max(0, screen.columnWidth - FRAME_INSET),
  };
}
