import { join } from 'node:path';
import { BrowserWindow, nativeTheme } from 'electron';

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
  page.setWindowOpenHandler(() => ({ action: 'deny' }));
  page.on('will-navigate', (event) => event.url !== page.getURL() && event.preventDefault());
  page.session.setPermissionRequestHandler((_, permission, decide) =>
    decide(permission === 'clipboard-sanitized-write'),
  );
  page.on('render-process-gone', (_, { reason }) => reason !== 'clean-exit' && page.reload());
  void window.loadFile(join(import.meta.dirname, '..', 'renderer', 'index.html'));
  return window;
}
