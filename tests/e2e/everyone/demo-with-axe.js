// The demo server, with axe-core added to each view. F9 in a view runs it, and writes the verdict into the page.
import axeCore from 'axe-core';
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

function checkOnKey() {
  let count = 0;
  addEventListener('keydown', async ({ key }) => {
    if (key !== 'F9') return;
    document.getElementById('verdict')?.remove();
    const runOnly = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'];
    const { violations, passes } = await globalThis.axe.run({ runOnly, preload: false });
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id} ${html} ${failureSummary}`));
    const textContent = `Verdict ${++count}: ${JSON.stringify({ found, passed: passes.length })}`;
    document.body.append(Object.assign(document.createElement('p'), { id: 'verdict', textContent }));
  });
}

const demo = spawn(process.argv[2], ['demo-server'], { stdio: ['inherit', 'pipe', 'inherit'] });
for await (const line of createInterface({ input: demo.stdout })) {
  const message = JSON.parse(line);
  for (const item of message.result?.contents ?? []) {
    item.text += `<script>${axeCore.source.replaceAll('<!--', '\\x3c!--')};(${checkOnKey})()</script>`;
  }
  console.log(JSON.stringify(message));
}
