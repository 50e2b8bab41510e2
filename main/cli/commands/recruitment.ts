import type { Command } from 'commander';

export function recruitmentCommands(_program: Command): void {}
