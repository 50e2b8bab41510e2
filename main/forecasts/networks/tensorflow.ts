import { createRequire } from 'node:module';
import type * as Core from '@tensorflow/tfjs-core';
import { isNetwork, type Backend, type ModelName } from '../../common/protocol/forecasts.ts';

export type TensorFlow = typeof Core;

const require = createRequire(import.meta.url);

async function loadNative(tf: TensorFlow): Promise<boolean> {
  try {
    // tfjs-node calls these two, which Node 23 removed.
    Object.assign(require('node:util') as object, {
      isNullOrUndefined: (value: unknown) => value === null || value === undefined,
      isArray: Array.isArray,
    });
    require('@tensorflow/tfjs-node');
    return await tf.setBackend('tensorflow');
  } catch {
    return false;
  }
}

async function load(): Promise<TensorFlow> {
  const tf = require('@tensorflow/tfjs-core') as TensorFlow;
  // Silences advice on the console, where the command line prints its results.
  tf.enableProdMode();
  if (process.env.KAIROS_TENSORFLOW !== 'wasm' && (await loadNative(tf))) return tf;
  // The layers package is what registers the gradients.
  require('@tensorflow/tfjs-layers');
  require('@tensorflow/tfjs-backend-wasm');
  if (!(await tf.setBackend('wasm'))) throw new Error('TensorFlow could not start, natively or on WASM.');
  return tf;
}

let loading: Promise<TensorFlow> | undefined;

/** Native where it loads, and otherwise on WASM. Call it only in a worker. */
export const tensorFlow = (): Promise<TensorFlow> => (loading ??= load());

/** What the networks among `models` run on. */
export async function backendFor(models: readonly ModelName[]): Promise<Backend | null> {
  if (!models.some(isNetwork)) return null;
  return (await tensorFlow()).getBackend() as Backend;
}
