import { Button, Group, Select, Stack, Text, Textarea } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import { MERGE_FIELDS } from '../../main/common/messages.ts';
import { MESSAGE_KIND_LABELS, type MessageKind } from '../../main/common/protocol/phases.ts';
import { countOfPeople } from '../../main/common/words.ts';
import { api, rpc } from '../app/core.ts';
import { ConfirmButton } from '../components/confirm.tsx';
import { optionsFrom } from '../components/format.ts';
import { useJob } from '../components/job.tsx';
import { showDone } from '../components/states.tsx';
import { isEveryone, useFilterInPath } from '../participants/filter-path.ts';
import { Preview } from './preview.tsx';

const KIND_HINTS: Record<MessageKind, string> = {
  logistics: 'Practical: reminders, thanks, arrangements.',
  generic: 'Advice that is the same for everyone.',
  intervention: 'Part of the treatment under study.',
};

const SEGMENT = 'segment:';

export function Composer({ onSent }: { onSent: () => void }) {
  const [filter] = useFilterInPath();
  const { data: segments = [] } = useQuery(rpc.segments.list.queryOptions());
  const [draft, setDraft] = useState({
    to: isEveryone(filter) ? 'everyone' : 'chosen',
    kind: 'logistics' as MessageKind,
    text: '',
  });
  // One id for one preview, so that sending twice reaches nobody twice.
  const [batchId, setBatchId] = useState('');
  const textBox = useRef<HTMLTextAreaElement>(null);
  const preview = useJob(api.nudges.preview, () => setBatchId(crypto.randomUUID()));
  const send = useJob(api.nudges.send, ({ recipients }) => {
    showDone(`Queued for ${countOfPeople(recipients)}.`);
    change({ text: '' });
    onSent();
  });

  function change(part: Partial<typeof draft>) {
    setDraft({ ...draft, ...part });
    preview.reset();
  }

  function insert(field: string) {
    const box = textBox.current!;
    box.setRangeText(`{{${field}}}`, box.selectionStart, box.selectionEnd, 'end');
    box.focus();
    change({ text: box.value });
  }

  const { to, kind, text } = draft;
  const audience = to.startsWith(SEGMENT)
    ? { segment: to.slice(SEGMENT.length) }
    : { filter: to === 'chosen' ? filter : {} };
  const audiences = [
    ...(isEveryone(filter)
      ? []
      : [{ value: 'chosen', label: filter.ids?.length === 1 ? filter.ids[0]! : 'The people you chose' }]),
    { value: 'everyone', label: 'Everyone' },
    ...segments.map(({ name }) => ({ value: SEGMENT + name, label: name })),
  ];
  const sendNow = () => send.mutate({ ...preview.variables!, batchId });
  const sendButton = { disabled: preview.data?.recipients === 0, loading: send.isPending };

  return (
    <Stack>
      <Group align="flex-start">
        <Select
          label="To"
          description="Filter the participant table to choose others."
          w={300}
          data={audiences}
          value={to}
          onChange={(next) => change({ to: next! })}
        />
        <Select
          label="Kind of message"
          description={KIND_HINTS[kind]}
          w={300}
          data={optionsFrom(MESSAGE_KIND_LABELS)}
          value={kind}
          onChange={(next) => change({ kind: next! })}
        />
      </Group>
      <Textarea
        ref={textBox}
        label="Message"
        placeholder="Hi {{first_name|there}}, how is your week going?"
        autosize
        minRows={3}
        value={text}
        onChange={({ target }) => change({ text: target.value })}
      />
      <Group gap={6}>
        <Text size="sm" c="dimmed">
          Insert:
        </Text>
        {Object.entries(MERGE_FIELDS).map(([field, label]) => (
          <Button key={field} variant="default" size="compact-xs" onClick={() => insert(field)}>
            {label}
          </Button>
        ))}
        <Button
          ml="auto"
          variant={preview.data ? 'default' : 'filled'}
          disabled={!text.trim()}
          loading={preview.isPending}
          onClick={() => preview.mutate({ audience, text, kind })}
        >
          Preview
        </Button>
      </Group>
      {preview.status}
      {send.status}
      {preview.data && (
        <Preview preview={preview.data}>
          {preview.data.channel === 'practice' ? (
            <Button {...sendButton} onClick={sendNow}>
              Send to the practice outbox
            </Button>
          ) : (
            <ConfirmButton
              {...sendButton}
              question={`Text ${countOfPeople(preview.data.recipients)}?`}
              explanation="This study is live, so the texts go to their phones and cannot be taken back."
              confirm="Send the texts"
              onConfirm={sendNow}
            >
              Send by text
            </ConfirmButton>
          )}
        </Preview>
      )}
    </Stack>
  );
}
