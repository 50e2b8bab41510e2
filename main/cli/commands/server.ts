import type { Command } from 'commander';

export function serverCommands(_program: Command): void {}
