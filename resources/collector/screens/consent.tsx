/** @jsxImportSource preact */
import { useState } from 'preact/hooks';
import type { ConsentAnswers } from '../../../main/common/consent.ts';
import { ofType } from '../history.ts';
import { Card, Confirm, once, Switch } from '../parts.tsx';
import type { Paired } from '../session.ts';

export const StudyInformation = ({ view: { study } }: Paired) => (
  <>
    <p className="prose">{study.information}</p>
    {study.contact && <p>Questions? {study.contact}</p>}
  </>
);

/** What the person chose counts before the console has heard of it. */
export const answersOf = ({ view, snapshot }: Paired): ConsentAnswers =>
  ofType(snapshot.waiting, 'answers').reduce((all, { answers }) => ({ ...all, ...answers }), view.form.answers);

export function Permissions(paired: Paired) {
  const { version, questions } = paired.view.form;
  return questions.map(({ item, statement }) => (
    <Switch
      key={item}
      on={answersOf(paired)[item] ?? false}
      onChange={(on) => paired.session.record({ type: 'answers', version, answers: { [item]: on } })}
    >
      {statement}
    </Switch>
  ));
}

export function Consent(paired: Paired) {
  const { session, snapshot, view } = paired;
  const { version, questions } = view.form;
  const [answers, setAnswers] = useState<ConsentAnswers>({});
  async function agree() {
    if (await session.record({ type: 'answers', version, answers }))
      await session.record({ type: 'consent', information: view.study.informationId, version });
  }
  return (
    <main>
      <h1>{view.study.name}</h1>
      <Card
        title={ofType(snapshot.log, 'consent').length > 0 ? 'The study information has changed' : 'About this study'}
      >
        <StudyInformation {...paired} />
        <form onSubmit={(event) => (event.preventDefault(), once(agree))}>
          {questions.map(({ item, statement }) => (
            <fieldset key={item}>
              <legend>{statement}</legend>
              <div className="row">
                {[true, false].map((answer) => (
                  <label key={String(answer)} className="option chip">
                    <input
                      type="radio"
                      required
                      name={item}
                      checked={answers[item] === answer}
                      onChange={() => setAnswers({ ...answers, [item]: answer })}
                    />
                    {answer ? 'Yes' : 'No'}
                  </label>
                ))}
              </div>
            </fieldset>
          ))}
          <button className="primary">I agree to take part</button>
        </form>
        <Confirm
          warning="This takes you out of the study, and cannot be undone."
          yes="Leave the study"
          onYes={() => session.record({ type: 'status', status: 'withdrawn' })}
        >
          I do not agree
        </Confirm>
      </Card>
    </main>
  );
}
