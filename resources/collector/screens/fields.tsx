/** @jsxImportSource preact */
import { labelsOf, MAX_LONG_TEXT, MAX_SHORT_TEXT } from '../../../main/common/trackers/tracker.ts';
import type { TrackerField, Value } from '../../../main/common/trackers/tracker.ts';

type Props = { field: TrackerField; value: Value | undefined; onChange: (value: Value | undefined) => void };

function pointsOf(field: TrackerField): [Value, string][] {
  const labels = labelsOf(field);
  const count = field.max! - field.min! + 1;
  return Array.from({ length: count }, (_, index) => {
    const label = labels.length === count || index === 0 ? labels[index] : index === count - 1 ? labels[1] : undefined;
    return [field.min! + index, [field.min! + index, label].filter((part) => part !== undefined).join(' ')];
  });
}

function Options({ field, value, onChange }: Props) {
  const several = field.type === 'multi-choice';
  const options =
    field.type === 'scale' ? pointsOf(field) : labelsOf(field).map((label): [Value, string] => [label, label]);
  const chosen = [value ?? []].flat() as Value[];
  function toggle(option: Value) {
    const others = several ? chosen.filter((one) => one !== option) : [];
    const next = chosen.includes(option) ? others : [...others, option];
    onChange(several && next.length > 0 ? (next as string[]) : next[0]);
  }
  return (
    <fieldset>
      <legend>{field.question ?? field.name}</legend>
      {field.description && <small>{field.description}</small>}
      <div className="wrap">
        {options.map(([option, label]) => (
          <label key={label} className="option chip">
            <input
              type={several ? 'checkbox' : 'radio'}
              name={field.key}
              checked={chosen.includes(option)}
              onClick={() => toggle(option)}
            />
            {label}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function Field(props: Props) {
  const { field, value, onChange } = props;
  const { type, min, max } = field;
  if (type === 'scale' || type === 'choice' || type === 'multi-choice') return <Options {...props} />;
  // Not controlled, so that "1." and trailing spaces survive while the person types.
  const input = {
    defaultValue: String(value ?? ''),
    onInput({ currentTarget }: { currentTarget: { value: string } }) {
      const text = currentTarget.value.trim();
      onChange(text === '' ? undefined : type === 'number' ? Number(text) : text);
    },
  };
  return (
    <label>
      {field.question ?? field.name}
      {field.unit && ` (${field.unit})`}
      {field.description && <small>{field.description}</small>}
      {type === 'long-text' && <textarea maxLength={MAX_LONG_TEXT} {...input} />}
      {type === 'short-text' && <input maxLength={MAX_SHORT_TEXT} {...input} />}
      {type === 'number' && <input type="number" inputMode="decimal" step="any" min={min} max={max} {...input} />}
      {type === 'date' && <input type="date" {...input} />}
      {type === 'time' && <input type="time" {...input} />}
    </label>
  );
}
