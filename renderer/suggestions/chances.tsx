import { Group, Progress, SimpleGrid, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { sentenceCase } from '../../main/common/words.ts';
import { rpc } from '../app/core.ts';
import { formatPercent } from '../components/format.ts';
import { Section } from '../components/page.tsx';
import { describeEvidence, POOL_LABELS } from './evidence.ts';

const ARMS_SHOWN = 6;

export function Chances({ participant }: { participant: string }) {
  const { data = [] } = useQuery(rpc.suggestions.chances.queryOptions({ input: { participant } }));
  return (
    <SimpleGrid cols={{ base: 1, md: 3 }}>
      {Array.from(
        Map.groupBy(data, ({ pool }) => pool),
        ([pool, arms]) => (
          <Section
            key={pool}
            title={POOL_LABELS[pool]}
            description={`Chances in the next draw${arms.length > ARMS_SHOWN ? `, for the likeliest ${ARMS_SHOWN} of ${arms.length}` : ''}`}
          >
            {arms.slice(0, ARMS_SHOWN).map(({ arm, probability, evidence }) => (
              <div key={arm}>
                <Group justify="space-between" wrap="nowrap">
                  <Text size="sm" truncate>
                    {sentenceCase(evidence.name)}
                  </Text>
                  <Text size="sm">{formatPercent(probability)}</Text>
                </Group>
                <Progress value={probability * 100} aria-label={evidence.name} />
                <Text size="xs" c="dimmed">
                  {describeEvidence(evidence)}
                </Text>
              </div>
            ))}
          </Section>
        ),
      )}
    </SimpleGrid>
  );
}
