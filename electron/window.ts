import { join } from 'node:path';
import { BrowserWindow, dialog, nativeTheme, type WebContents } from 'electron';

export function openWindow(): BrowserWindow {
  const window = new BrowserWindow({
    width: 1280,
    height: 860,
    minWidth: 640,
    minHeight: 480,
    title: 'Kairos',
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#242424' : '#ffffff',
    // The spell checker downloads dictionaries, and nothing may leave the machine unasked.
    webPreferences: {
      preload: join(import.meta.dirname, 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  });
  const page = window.webContents;
  confine(page, (url) => url === page.getURL());
  page.on('render-process-gone', (_, { reason }) => reason !== 'clean-exit' && page.reload());
  void window.loadFile(join(import.meta.dirname, '..', 'renderer', 'index.html'));
  return window;
}

/** A team server's pages get no bridge to this computer, and cannot lead anywhere else. */
export function openTeamWindow(address: string): void {
  const url = URL.parse(address);
  const isLocal = url?.protocol === 'http:' && ['127.0.0.1', 'localhost'].includes(url.hostname);
  if (!url || (url.protocol !== 'https:' && !isLocal)) throw new Error("A team server's address starts with https://.");
  const webPreferences = { partition: 'team', sandbox: true, contextIsolation: true, spellcheck: false };
  const page = new BrowserWindow({ width: 1280, height: 860, autoHideMenuBar: true, webPreferences }).webContents;
  confine(page, (next) => URL.parse(next)?.origin === url.origin);
  page.loadURL(url.href).catch(() => dialog.showErrorBox('Kairos', `${url.origin} could not be reached.`));
}

function confine(page: WebContents, mayOpen: (url: string) => boolean): void {
  page.setWindowOpenHandler(() => ({ action: 'deny' }));
  page.on('will-navigate', (event) => mayOpen(event.url) || event.preventDefault());
  page.on('will-redirect', (event) => mayOpen(event.url) || event.preventDefault());
  page.session.setPermissionRequestHandler((_, permission, decide) =>
    decide(permission === 'clipboard-sanitized-write'),
  );
}
