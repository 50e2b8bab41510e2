// An engine in a process of its own, for the soak run to kill.
import { enableCompileCache } from 'node:module';

enableCompileCache();
const { conversationFeature } = await import('../../main/conversations/feature.ts');
const { Engine } = await import('../../main/engine/engine.ts');
const { nudgesFeature } = await import('../../main/nudges/feature.ts');
const { openStore } = await import('../../main/store/open.ts');

process.once('message', async ({ location, env, offset }) => {
  const steps = [...nudgesFeature.steps, ...conversationFeature.steps];
  const engine = new Engine(steps, { store: openStore(location), clock: () => Date.now() + offset, env });
  await engine.runOnce();
  process.exit(0);
});
process.send('ready');
