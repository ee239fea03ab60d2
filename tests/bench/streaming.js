// A long reply, and what each chunk of it costs.
import { setTimeout as sleep } from 'node:timers/promises';
import { hold } from '../support/index.js';
import { atRest } from './screen.js';
import { cpuOver } from './usage.js';

const REPLY_BYTES = 200_000;
const CHUNK_BYTES = 100;
const MEASURED_CHUNKS = 15;
const CHUNK_EVERY_MS = 100;
/** An even cost, given the noise. One that grew with the reply would be forty times as high. */
const EVEN = 2;

const sentence = 'Pears ripen **off the tree**, so pick them `firm` and keep them somewhere cool. ';
const line = (index) => `const pear${index} = ripen(basket[${index}], 'slowly'); // off the tree\n`;
const REPLIES = {
  prose: `## Pears\n\n${sentence.repeat(5)}\n\n- ${sentence}\n- ${sentence}\n\n\`\`\`js\n${line(1)}\`\`\`\n\n`.repeat(400),
  'one code block': `\`\`\`js\n${Array.from({ length: 4000 }, (_, index) => line(index)).join('')}`,
};

/** CPU time per chunk, once a few screens of the reply are there and at its end. */
async function costsOfChunks(app, model, reply) {
  const chunks = reply.slice(0, REPLY_BYTES).match(new RegExp(`[^]{${CHUNK_BYTES}}`, 'g'));
  const starts = [50, chunks.length - MEASURED_CHUNKS];
  const runs = starts.map(() => Array.from({ length: MEASURED_CHUNKS + 1 }, hold));
  const holdsAt = (index) => runs.flatMap((holds, run) => holds[index - starts[run]] ?? []);
  model.script([...chunks, ''].flatMap((chunk, index) => [...holdsAt(index), chunk]));
  await app.press('ctrl+n');
  await atRest(app);
  await app.type('Go on');
  await app.press('Return');
  const costs = [];
  for (const holds of runs) {
    await holds[0].reached();
    await atRest(app);
    const share = cpuOver(app, MEASURED_CHUNKS * CHUNK_EVERY_MS);
    for (const pause of holds.slice(0, -1)) await sleep(CHUNK_EVERY_MS, pause.release());
    costs.push(((await share) / 100) * CHUNK_EVERY_MS);
    holds.at(-1).release();
  }
  await atRest(app);
  return costs;
}

export async function measureStreaming(host, figures) {
  await host.launch();
  for (const [shape, reply] of Object.entries(REPLIES)) {
    const [early, late] = await costsOfChunks(host.app, host.model, reply);
    figures.add(`CPU per chunk at 5 KB, ${shape}`, 'ms', early);
    figures.add(`CPU per chunk at 200 KB over that, ${shape}`, '×', late / early, { limit: EVEN });
  }
  await host.quit();
}
