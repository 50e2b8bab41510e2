import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { UserError } from '../common/errors.ts';
import { isWithin, realPath } from './files.ts';

const SYNCED_NAMES: [string, RegExp][] = [
  ['Dropbox', /^(Dropbox( \(.+\))?|.+ Dropbox)$/],
  ['OneDrive', /^OneDrive( ?- ?.+)?$/],
  ['Google Drive', /^(Google ?Drive(-.+)?|My Drive|Shared drives)$/],
  ['iCloud', /^(iCloud ?Drive|Mobile Documents)$/],
  ['Box', /^Box( Sync|-Box)$/],
  ['Nextcloud', /^(Nextcloud|ownCloud)$/],
  ['a cloud service', /^(CloudStorage|pCloud ?Drive|MEGAsync|SynologyDrive)$/],
];

/** Files that these services keep at the top of a folder of any name. */
const SYNCED_MARKERS = {
  '.dropbox.cache': 'Dropbox',
  '.stfolder': 'Syncthing',
  '.tmp.drivedownload': 'Google Drive',
  '.nextcloudsync.log': 'Nextcloud',
};

const NETWORK_TYPES =
  /^(nfs|cifs|smb|afp|afs|ceph|9p|webdav|davfs|lustre|fuse\.(sshfs|rclone|gvfs|davfs|gluster|s3fs|gcsfuse|onedrive|google-drive))/;

function syncService(path: string): string | undefined {
  for (let folder = path; folder !== dirname(folder); folder = dirname(folder)) {
    const service =
      SYNCED_NAMES.find(([, name]) => name.test(basename(folder)))?.[0] ??
      Object.entries(SYNCED_MARKERS).find(([marker]) => existsSync(join(folder, marker)))?.[1];
    if (service) return service;
  }
  // A Mac can sync these two where they stand.
  const inICloud = (name: string) =>
    existsSync(join(homedir(), 'Library', 'Mobile Documents', 'com~apple~CloudDocs', name)) &&
    isWithin(join(homedir(), name), path);
  return ['Desktop', 'Documents'].some(inICloud) ? 'iCloud' : undefined;
}

export type Mount = { point: string; type: string };

function mounts(): Mount[] {
  if (process.platform === 'win32') return [];
  const [table, line] =
    process.platform === 'linux'
      ? [readFileSync('/proc/self/mounts', 'utf8'), /^\S+ (\S+) (\S+)/gm]
      : [execFileSync('/sbin/mount', { encoding: 'utf8' }), / on (.+) \((\w+)/g];
  return Array.from(table.matchAll(line), ([, point, type]) => ({
    point: point!.replaceAll('\\040', ' '),
    type: type!,
  }));
}

export function isOnNetwork(path: string, mounted: Mount[]): boolean {
  // Windows resolves a mapped drive to its share.
  if (path.startsWith('\\\\')) return true;
  const holding = mounted.filter(({ point }) => `${path}/`.startsWith(point === '/' ? point : `${point}/`));
  return NETWORK_TYPES.test(holding.toSorted((a, b) => a.point.length - b.point.length).at(-1)?.type ?? '');
}

/** SQLite's locks do not cross a network, and a sync service copies the database and its log at different moments. */
export function requireLocalFolder(dir: string): void {
  const path = realPath(dir);
  const service = syncService(path);
  if (!service && !isOnNetwork(path, mounts())) return;
  throw new UserError(
    `${dir} is ${service ? `synced by ${service}` : 'on a network drive'}, which would corrupt a study. ` +
      `Keep the study in a folder on this computer's own disk, such as ${join(homedir(), 'Kairos')}. ` +
      'Its backups may go to a synced or network folder.',
  );
}
