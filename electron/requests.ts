import { mkdirSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { app, dialog, ipcMain } from 'electron';
import type { ShellRequests } from '../main/common/shell.ts';
import type { CoreProcess } from './core-process.ts';
import { readRecent } from './recent.ts';
import { openTeamWindow } from './window.ts';

/** Answers the window's requests for files. Every path comes from the user or from Kairos, never from the page. */
export function answerRequests(core: CoreProcess): void {
  const requests: ShellRequests = {
    async chooseFiles({ title, several, folders, filters }) {
      const properties = [
        folders ? ('openDirectory' as const) : ('openFile' as const),
        ...(several ? (['multiSelections'] as const) : []),
      ];
      return core.grant((await dialog.showOpenDialog({ title, filters, properties })).filePaths);
    },

    async chooseSaveLocation({ title, name }) {
      const defaultPath = join(app.getPath('documents'), name.replace(/[\\/:*?"<>|]/g, ' '));
      const { filePath } = await dialog.showSaveDialog({ title, defaultPath, properties: ['createDirectory'] });
      return filePath ? (await core.grant([filePath]))[0] : undefined;
    },

    async newDemoFolder() {
      const parent = join(app.getPath('userData'), 'simulations');
      mkdirSync(parent, { recursive: true });
      return (await core.grant([mkdtempSync(join(parent, 'Simulated study '))]))[0]!;
    },

    openTeamServer: async (url) => openTeamWindow(url),

    recentStudies: () => core.grant(readRecent().folders),
  };

  for (const [name, answer] of Object.entries(requests)) ipcMain.handle(name, (_, options) => answer(options as never));
  // Only the preload script can turn a dropped file into a path.
  ipcMain.handle('droppedPaths', (_, paths: string[]) => core.grant(paths));
  ipcMain.on('connect', ({ sender }) => core.connect(sender));
}
