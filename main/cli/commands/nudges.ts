import { Option, type Command } from 'commander';
import { UserError } from '../../common/errors.ts';
import { MESSAGE_KINDS, type MessageKind } from '../../common/protocol/phases.ts';
import { countOfPeople } from '../../common/words.ts';
import { aligned, inStudy } from '../session.ts';
import { runStages } from './engine.ts';

type NudgeOptions = { all?: boolean; segment?: string; text: string; kind: MessageKind; send?: boolean };

const TEXTS_PRINTED = 10;

export function nudgeCommands(program: Command): void {
  program
    .command('nudge')
    .description('preview a message to many people, or send it')
    .addOption(new Option('--all', 'everyone').conflicts('segment'))
    .option('--segment <name>', 'a saved segment')
    .requiredOption('--text <template>', 'the message, with fields such as {{first_name|there}}')
    .addOption(new Option('--kind <kind>', 'the kind of message').choices(MESSAGE_KINDS).default('logistics'))
    .option('--send', 'send it; without this, nothing is queued')
    .action(
      inStudy(async (session, { all, segment, text, kind, send }: NudgeOptions) => {
        const { api, finish, print } = session;
        if (!all && segment === undefined) throw new UserError('Choose whom to nudge, with --all or --segment.');
        const audience = segment === undefined ? { filter: {} } : { segment };
        const result = await finish(api.nudges[send ? 'send' : 'preview']({ audience, text, kind }));
        if (send) await runStages(session, ['receive', 'send']);

        const route = result.channel === 'practice' ? 'in the practice outbox' : 'by text';
        const examples = result.people.filter(({ outcome }) => outcome !== 'excluded').slice(0, TEXTS_PRINTED);
        print(result, [
          `${send ? 'Queued for' : 'Would reach'} ${countOfPeople(result.recipients)} ${route}; ${result.waiting} must wait for quiet hours to end.`,
          ...aligned(examples.map((row) => [`  ${row.participant}`, row.text])),
          ...result.reasons.map(({ reason, count }) => `Excluded ${count}: ${reason}`),
          ...(send ? [] : ['This was a preview. Add --send to send it.']),
        ]);
        const halted = send && result.channel === 'sms' && (await api.sending.status()).halted;
        if (halted)
          throw new UserError(`Sending has halted. ${halted} Put that right, then run: kairos call sending.resume`);
      }),
    );
}
