import type { Command } from 'commander';

export function analysisCommands(_program: Command): void {}
