/// <reference types="vitest/config" />
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig, type Plugin } from 'vite';

/** The font's own licence field forbids commercial use. Maths.svelte does without it. */
const withoutTemmlFont: Plugin = {
  name: 'without-temml-font',
  enforce: 'pre',
  transform: { filter: { id: /Temml-Local\.css/ }, handler: (css) => css.replace(/@font-face\s*{[^}]*}/, '') },
};

export default defineConfig({
  base: './',
  plugins: [svelte(), withoutTemmlFont],
  build: {
    outDir: 'dist/shell',
    emptyOutDir: true,
    target: 'safari17',
    // The styles are small, and a part that loads on demand must never be measured without them.
    cssCodeSplit: false,
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
  },
  // Without this, tests get Svelte's server build, which is not reactive.
  resolve: { conditions: ['browser', 'module'] },
  test: { environment: 'jsdom', setupFiles: 'src/test-setup.js', testTimeout: 60_000 },
});
