import type { ChosenFile, Shell } from '../../main/common/shell.ts';
import { MINUTE } from '../../main/common/time.ts';
import { pause, watched } from '../app/connection.ts';
import { OfflineError, post, reach } from './session.ts';

/** A file, or a folder with each of its files under its path inside it. */
type Upload = { name: string; files: { file: File; inside?: string }[] };

export const uploading = watched<{ fraction: number; cancel: () => void } | { error: unknown } | undefined>(undefined);

/** Only XMLHttpRequest reports how much of an upload has gone. */
function put(url: string, file: File, signal: AbortSignal, onBytes: (sent: number) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open('PUT', url);
    request.responseType = 'json';
    request.upload.onprogress = ({ loaded }) => onBytes(loaded);
    request.onload = () =>
      request.status < 300
        ? resolve()
        : reject(new Error((request.response as Error | null)?.message ?? `The server refused ${file.name}.`));
    request.onerror = request.onabort = () => reject(new OfflineError());
    signal.onabort = () => request.abort();
    request.send(file);
  });
}

const begin = async (name: string): Promise<ChosenFile> => ({
  ...(await post<{ handle: string }>('/files', { name })),
  name,
  path: name,
});

async function upload(uploads: Upload[]): Promise<ChosenFile[]> {
  const stop = new AbortController();
  const total = uploads.flatMap(({ files }) => files).reduce((sum, { file }) => sum + file.size, 1);
  const chosen: ChosenFile[] = [];
  let finished = 0;
  const report = (sent: number) => uploading.set({ fraction: (finished + sent) / total, cancel: () => stop.abort() });
  try {
    for (const { name, files } of uploads) {
      const target = await begin(name);
      for (const { file, inside } of files) {
        await put(
          `/files/${target.handle}?${new URLSearchParams(inside ? { inside } : {})}`,
          file,
          stop.signal,
          report,
        );
        finished += file.size;
      }
      chosen.push(target);
    }
    uploading.set(undefined);
    return chosen;
  } catch (error) {
    uploading.set(stop.signal.aborted ? undefined : { error });
    return [];
  }
}

const single = (file: File): Upload => ({ name: file.name, files: [{ file }] });

async function filesUnder(entry: FileSystemEntry, inside: string[] = []): Promise<Upload['files']> {
  if (entry.isFile)
    return [
      {
        file: await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
        inside: inside.join('/'),
      },
    ];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: Upload['files'] = [];
  // A folder is listed a batch at a time, until an empty one.
  for (;;) {
    const children = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (children.length === 0) return files;
    for (const child of children) files.push(...(await filesUnder(child, [...inside, child.name])));
  }
}

const DOWNLOAD_PATIENCE = 5 * MINUTE;

async function downloadWhenReady(handle: string, isBusy: () => Promise<boolean>): Promise<void> {
  for (let busyAt = performance.now(); performance.now() - busyAt < DOWNLOAD_PATIENCE; await pause(500)) {
    if (await (await reach(`/files/${handle}/ready`)).json().then((ready) => ready === true)) {
      return Object.assign(document.createElement('a'), { href: `/files/${handle}`, download: '' }).click();
    }
    if (await isBusy()) busyAt = performance.now();
  }
}

/** What the desktop does with dialogs and paths, done with uploads and downloads. `isBusy` says whether a job is running. */
export function browserFiles(
  isBusy: () => Promise<boolean>,
): Pick<Shell, 'chooseFiles' | 'chooseSaveLocation' | 'droppedFiles'> {
  // A dropped folder can be opened only during its event.
  let dropped: FileSystemEntry[] = [];
  window.addEventListener(
    'drop',
    ({ dataTransfer }) => (dropped = [...(dataTransfer?.items ?? [])].flatMap((item) => item.webkitGetAsEntry() ?? [])),
    { capture: true },
  );

  return {
    async chooseFiles({ several = false, folders = false, filters = [] }) {
      const accept = filters.flatMap(({ extensions }) => extensions.map((extension) => `.${extension}`)).join();
      const input = Object.assign(document.createElement('input'), {
        type: 'file',
        multiple: several,
        webkitdirectory: folders,
        accept,
      });
      await new Promise((resolve) => {
        input.onchange = input.oncancel = resolve;
        input.click();
      });
      const files = [...(input.files ?? [])];
      if (!folders || !files[0]) return upload(files.map(single));
      const [name] = files[0].webkitRelativePath.split('/') as [string];
      return upload([
        { name, files: files.map((file) => ({ file, inside: file.webkitRelativePath.slice(name.length + 1) })) },
      ]);
    },

    droppedFiles: async (files) =>
      upload(
        dropped.length > 0
          ? await Promise.all(dropped.map(async (entry) => ({ name: entry.name, files: await filesUnder(entry) })))
          : files.map(single),
      ),

    async chooseSaveLocation({ name }) {
      const target = await begin(name.replace(/[\\/]/g, ' '));
      downloadWhenReady(target.handle, isBusy).catch((error: unknown) => uploading.set({ error }));
      return target;
    },
  };
}
