import type { Command } from 'commander';

export function triageCommands(_program: Command): void {}
