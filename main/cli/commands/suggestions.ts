import type { Command } from 'commander';
import { aligned, inStudy } from '../session.ts';

export function suggestionCommands(program: Command): void {
  program
    .command('suggest')
    .description("show today's suggestions for one person")
    .requiredOption('--participant <id>', 'whose')
    .action(
      inStudy(async ({ api, print }, options: { participant: string }) => {
        const suggestions = await api.suggestions.today(options);
        const lines = aligned(
          suggestions.map(({ pool, probability, text }) => [pool, `${Math.round(probability * 100)}%`, text]),
        );
        print(
          suggestions,
          lines.length > 0
            ? lines
            : 'No suggestions: they need an active person who has logged workouts, or foods with their energy.',
        );
      }),
    );
}
