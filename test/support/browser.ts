import { chromium } from '@playwright/test';

const OFFLINE = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

/** The Chromium that set-up found, or else the installed Chrome. Open it with `await using`. */
export function launchChromium(args = []) {
  const executablePath = process.env.KAIROS_CHROMIUM;
  return chromium.launch({
    ...(executablePath ? { executablePath } : { channel: 'chrome' }),
    args: [...OFFLINE, ...args],
  });
}
