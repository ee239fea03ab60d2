/** The design tokens. Their names are the style variables of MCP Apps, so the shell and its views share one look. */

import type { Theme } from '../host/bindings';

const THEMED: Record<string, [light: string, dark: string]> = {
  'color-background-primary': ['#ffffff', '#1e1f21'],
  'color-background-secondary': ['#f7f7f5', '#17181a'],
  'color-background-tertiary': ['#ecece9', '#2d2f32'],
  'color-background-inverse': ['#1f2023', '#ececea'],
  'color-background-ghost': ['#ffffff00', '#1e1f2100'],
  'color-background-info': ['#eaf2fc', '#1b2c42'],
  'color-background-danger': ['#fdeeec', '#3d2220'],
  'color-background-success': ['#e8f5ec', '#1b3325'],
  'color-background-warning': ['#fdf4df', '#382d16'],
  'color-background-disabled': ['#f1f1ee', '#27282b'],

  'color-text-primary': ['#1f2023', '#ececea'],
  'color-text-secondary': ['#505258', '#b9babd'],
  'color-text-tertiary': ['#66686e', '#9b9da2'],
  'color-text-inverse': ['#ffffff', '#1a1b1d'],
  'color-text-ghost': ['#66686e', '#9b9da2'],
  'color-text-info': ['#1b5fb8', '#8ab9f5'],
  'color-text-danger': ['#b3291e', '#f59d94'],
  'color-text-success': ['#1c6e3c', '#7fd19c'],
  'color-text-warning': ['#805500', '#e8c06a'],
  'color-text-disabled': ['#a0a1a5', '#6b6d72'],

  'color-border-primary': ['#8b8c90', '#74767c'],
  'color-border-secondary': ['#d6d6d2', '#424449'],
  'color-border-tertiary': ['#e7e7e3', '#303236'],
  'color-border-inverse': ['#424449', '#d6d6d2'],
  'color-border-ghost': ['#d6d6d200', '#42444900'],
  'color-border-info': ['#a9c8ef', '#36588a'],
  'color-border-danger': ['#efb5ae', '#7a3b35'],
  'color-border-success': ['#a5d4b4', '#346546'],
  'color-border-warning': ['#e6cc8e', '#6e5823'],
  'color-border-disabled': ['#e7e7e3', '#303236'],

  'color-ring-primary': ['#2a6fce', '#8ab9f5'],
  'color-ring-secondary': ['#8b8c90', '#74767c'],
  'color-ring-inverse': ['#ffffff', '#1a1b1d'],
  'color-ring-info': ['#2a6fce', '#8ab9f5'],
  'color-ring-danger': ['#cf3a2d', '#f59d94'],
  'color-ring-success': ['#268a4d', '#7fd19c'],
  'color-ring-warning': ['#a87200', '#e8c06a'],

  'shadow-hairline': ['0 0 0 1px #0000000f', '0 0 0 1px #ffffff14'],
  'shadow-sm': ['0 1px 2px #0000000f', '0 1px 2px #00000052'],
  'shadow-md': ['0 2px 8px #00000014', '0 2px 8px #00000052'],
  'shadow-lg': ['0 8px 24px #00000024', '0 8px 24px #00000080'],
};

const TYPE_SCALE: Record<string, [size: number, lineHeight: number]> = {
  'text-xs': [12, 16],
  'text-sm': [13, 18],
  'text-md': [14, 20],
  'text-lg': [15, 24],
  'heading-xs': [13, 18],
  'heading-sm': [15, 22],
  'heading-md': [17, 24],
  'heading-lg': [20, 28],
  'heading-xl': [24, 32],
  'heading-2xl': [28, 36],
  'heading-3xl': [34, 42],
};

const FIXED: Record<string, string> = {
  // Each family that is missing costs a search of all fonts, in every process and for every weight.
  'font-sans': '"Noto Sans", system-ui, sans-serif',
  // Under a Chinese locale, Linux answers a name that it lacks with a proportional font, so its own comes first.
  'font-mono': '"Noto Sans Mono", "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace',
  'font-weight-normal': '400',
  'font-weight-medium': '500',
  'font-weight-semibold': '600',
  'font-weight-bold': '700',
  'border-radius-xs': '4px',
  'border-radius-sm': '6px',
  'border-radius-md': '8px',
  'border-radius-lg': '12px',
  'border-radius-xl': '16px',
  'border-radius-full': '9999px',
  'border-width-regular': '1px',
};

export function tokens(theme: Theme): Record<string, string> {
  const entries = [
    ...Object.entries(THEMED).map(([name, [light, dark]]) => [name, theme === 'dark' ? dark : light]),
    ...Object.entries(TYPE_SCALE).flatMap(([name, [size, lineHeight]]) => [
      [`font-${name}-size`, `${size}px`],
      [`font-${name}-line-height`, `${lineHeight}px`],
    ]),
    ...Object.entries(FIXED),
  ];
  return Object.fromEntries(entries.map(([name, value]) => [`--${name}`, value]));
}

export function applyTheme(theme: Theme): void {
  const { style } = document.documentElement;
  style.colorScheme = theme;
  for (const [name, value] of Object.entries(tokens(theme))) style.setProperty(name, value);
}
