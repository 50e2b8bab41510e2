import { mkdirSync } from 'node:fs';
import { z } from 'zod';
import { FileHandle } from '../common/schemas.ts';
import { OWNERS } from '../rpc/actor.ts';
import { procedure } from '../rpc/procedure.ts';
import { BACKUP_FOLDER_SETTING } from '../study/custody.ts';
import { writeSetting } from '../study/study.ts';
import { keyProcedures } from './key-procedures.ts';

const backupProcedures = {
  setFolder: procedure(OWNERS)
    .input(z.object({ folder: FileHandle }))
    .handler(({ input, context: { store, host } }) => {
      const { path } = host.files.resolve(input.folder);
      mkdirSync(path, { recursive: true, mode: 0o700 });
      writeSetting(store, BACKUP_FOLDER_SETTING, path);
    }),
};

export const stewardshipRoutes = { keys: keyProcedures, backups: backupProcedures };
