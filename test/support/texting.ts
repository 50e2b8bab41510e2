import { testStudy } from './study.ts';

/** A study in practice whose people can be texted with. Open it with `await using`. */
export async function textingStudy(options = {}) {
  const study = await testStudy(options);
  let people = 0;
  const lastMessage = () => study.store.value('SELECT coalesce(max(id), 0) FROM messages');
  return Object.assign(study, {
    async join(id, details = {}) {
      const phone = `+1500555${String(1000 + people++)}`;
      await study.api.participants.add({ id, phone, smsConsent: true, start: '2024-03-01', ...details });
      return {
        /** What is texted back, or "coach" where the text is left for one. */
        async say(text) {
          const before = lastMessage();
          const { topic } = await study.api.inbox.simulate({ participant: id, text });
          const reply = study.store.value(
            "SELECT body FROM messages WHERE id > ? AND cause LIKE 'reply:%:tracking'",
            before,
          );
          return reply ?? (topic === 'handled' ? '' : topic);
        },
        entries: async () => (await study.api.entries.list({ participant: id })).rows,
        prompts: async () => (await study.api.entries.list({ participant: id })).prompts.map(({ state }) => state),
        texts: (cause) =>
          study.store.column(
            'SELECT body FROM messages m JOIN participants p ON p.id = participant_id WHERE code = ? AND cause LIKE ? ORDER BY m.id',
            id,
            `${cause}%`,
          ),
      };
    },
  });
}
