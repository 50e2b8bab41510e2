import type { Command } from 'commander';

export function trackerCommands(_program: Command): void {}
