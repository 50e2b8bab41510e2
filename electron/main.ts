import { resolve } from 'node:path';
import { app, BrowserWindow, Menu } from 'electron';
import { CoreProcess } from './core-process.ts';
import { readRecent, rememberOpenStudy } from './recent.ts';
import { answerRequests } from './requests.ts';
import { showTray } from './tray.ts';
import { openWindow } from './window.ts';

function start(): void {
  const named = app.commandLine.getSwitchValue('study');
  const core = new CoreProcess(named ? resolve(named) : readRecent().open, rememberOpenStudy);
  answerRequests(core);

  const firstMenu = process.platform === 'darwin' ? 'appMenu' : 'fileMenu';
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([{ role: firstMenu }, { role: 'editMenu' }, { role: 'viewMenu' }, { role: 'windowMenu' }]),
  );
  openWindow();

  const showWindow = () => (BrowserWindow.getAllWindows()[0] ?? openWindow()).show();
  app.on('second-instance', showWindow);
  app.on('activate', showWindow);
  showTray(showWindow);
  // An open study has messages to send, so closing the window leaves the engine running.
  app.on('window-all-closed', () => core.hasStudy || app.quit());
  app.once('will-quit', (event) => {
    event.preventDefault();
    void core.stop().finally(() => app.exit());
  });
}

if (app.requestSingleInstanceLock()) void app.whenReady().then(start);
else app.quit();
