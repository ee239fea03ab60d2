/// <reference types="vitest/config" />
import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';

export default defineConfig({
  base: './',
  plugins: [svelte()],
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
