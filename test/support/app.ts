import { _electron } from '@playwright/test';
import { drivePage } from './page.ts';
import { projectRoot, scratchFolder } from './scratch.ts';

export { see } from './page.ts';

/** Starts real Electron with empty settings. Open it with `await using`. */
export async function launchApp({ env = {}, study = undefined, packaged = undefined } = {}) {
  const scratch = scratchFolder();
  const flags = ['--disable-gpu', '--disable-background-networking', `--user-data-dir=${scratch.path('settings')}`];
  const electron = await _electron.launch({
    executablePath: packaged ?? process.env.KAIROS_ELECTRON,
    args: [
      ...(packaged ? [] : [projectRoot]),
      ...flags,
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      ...(study ? [`--study=${study}`] : []),
    ],
    cwd: scratch.dir,
    env: { ...process.env, ...env },
  });
  const page = await electron.firstWindow();
  return {
    ...(await drivePage(page)),
    electron,
    scratch,

    /** Playwright cannot drive the system's file dialogs, so this answers the next ones. */
    answerDialogs: (...paths) =>
      electron.evaluate(({ dialog }, chosen) => {
        dialog.showOpenDialog = async () => ({ canceled: false, filePaths: chosen });
        dialog.showSaveDialog = async () => ({ canceled: false, filePath: chosen[0] });
      }, paths),

    async [Symbol.asyncDispose]() {
      await electron.close();
      scratch[Symbol.dispose]();
    },
  };
}
