/** A file or folder that the user chose. Procedures take its handle; its path is for showing. */
export type ChosenFile = { handle: string; name: string; path: string };

export type FileFilter = { name: string; extensions: string[] };

/** What the window may ask of the desktop around it. */
export type ShellRequests = {
  chooseFiles(options: {
    title: string;
    several?: boolean;
    folders?: boolean;
    filters?: FileFilter[];
  }): Promise<ChosenFile[]>;
  chooseSaveLocation(options: { title: string; name: string }): Promise<ChosenFile | undefined>;
  /** An empty folder of Kairos's own for a simulated study. */
  newDemoFolder(): Promise<ChosenFile>;
  recentStudies(): Promise<ChosenFile[]>;
  openTeamServer(url: string): Promise<void>;
};

export type Shell = ShellRequests & { droppedFiles(files: File[]): Promise<ChosenFile[]> };

/** Posted to the page. A `ready` one carries the port to the core. */
export type CoreNotice = { kairosCore: 'ready' | 'restarting' | 'failed' };
