// Runs every *.bench.ts beside this file, or those whose names contain an argument, and prints Markdown tables.
import { readdirSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import '../support/config.ts';

const wanted = process.argv.slice(2);
const names = readdirSync(import.meta.dirname).filter(
  (name) => name.endsWith('.bench.ts') && (wanted.length === 0 || wanted.some((part) => name.includes(part))),
);
// A fresh seed each time, so that nothing can be tuned to its inputs.
const seed = Number(process.env.KAIROS_BENCH_SEED ?? Math.floor(Math.random() * 1e6));

console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.versions.node}, seed ${seed}`);
for (const name of names) {
  console.log(`\n## ${name.replace('.bench.ts', '')}`);
  await (await import(`./${name}`)).default({ seed });
}
