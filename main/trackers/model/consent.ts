import type { Store } from '../../store/store.ts';
import { answerTo } from '../../study/permissions.ts';
import { modelSettings } from './client.ts';

const THIS_COMPUTER = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** A model elsewhere needs their yes. One on this computer needs none, but may be a proxy, so a no stops it too. */
export const mayReachModel = (store: Store, participantId: number): boolean =>
  answerTo(store, participantId, 'remote-model') ?? THIS_COMPUTER.test(new URL(modelSettings(store).baseUrl).hostname);
