// A benchmark program for a GPU that does not exist. A launch takes 3 us, half a nanosecond for
// each idle block, and 2 us for each trip, so that tests know which cap must win.
'use strict';

const readline = require('node:readline');

const cus = 304;
const send = (message) => console.log(`@gridfit ${JSON.stringify(message)}`);
let samples = 0;

function sample({ n, host_count }, { policy }) {
  const working = Math.ceil(n / 4096);
  const cap = cus * (Number(policy) || 8);
  const fitted = Math.min(working, cap);
  const grid =
    host_count || policy === 'exact' ? fitted : policy === 'learned' ? Math.max(fitted, cus) : cap;
  const numbers = {
    grid,
    block: 256,
    idle_blocks: Math.max(grid - working, 0),
    trips: Math.ceil(working / grid),
  };
  const ns = 3000 + numbers.idle_blocks / 2 + 2000 * numbers.trips;
  return { ns: ns * (1 + 0.004 * Math.sin(++samples)), numbers };
}

send({
  platform: 'amd',
  devices: [{ name: 'A made-up GPU', arch: 'gfx942', cus, wave_size: 64 }],
  benchmarks: ['saxpy', 'sum'].map((name) => ({ name, items_per_thread: 16 })),
});
readline.createInterface({ input: process.stdin }).on('line', (line) => {
  const { action, subject, variant } = JSON.parse(line);
  send(action === 'sample' ? sample(subject, variant) : {});
});
