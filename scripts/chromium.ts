import { execFileSync } from 'node:child_process';
import { hasCommand, installDebianPackages } from './shell.ts';

/** The path of a browser for the tests of the team server and the phone. */
export function ensureChromium(): string {
  if (process.env.KAIROS_CHROMIUM) return process.env.KAIROS_CHROMIUM;
  const command = ['chromium', 'chromium-browser', 'google-chrome'].find(hasCommand);
  if (!command) {
    if (process.platform !== 'linux') return '';
    installDebianPackages(['chromium'], 'Testing in a browser');
  }
  return execFileSync('which', [command ?? 'chromium'], { encoding: 'utf8' }).trim();
}
