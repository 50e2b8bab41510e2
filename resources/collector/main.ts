import { relayCarrier } from '../../main/common/sync/relay-carrier.ts';
import { mount } from './app.tsx';
import { Session } from './session.ts';
import { DATABASE } from './storage.ts';

const root = document.getElementById('root')!;

if (isSecureContext) {
  mount(root, new Session({ database: DATABASE, carrierFor: relayCarrier }));
  void navigator.serviceWorker?.register('./service-worker.js').catch(() => {});
} else {
  root.textContent = 'This app needs an https:// address. Please tell the study team.';
}
