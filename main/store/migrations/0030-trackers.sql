CREATE TABLE trackers (
  key TEXT NOT NULL,
  version INTEGER NOT NULL,
  definition TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  PRIMARY KEY (key, version)
) STRICT;

CREATE TABLE entries (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  tracker TEXT NOT NULL,
  tracker_version INTEGER NOT NULL,
  at INTEGER NOT NULL,
  -- Tells apart entries at one instant, and is the same whenever the same entry arrives again.
  fingerprint INTEGER NOT NULL,
  fields TEXT NOT NULL,
  source TEXT NOT NULL,
  import_id INTEGER REFERENCES imports,
  until INTEGER,
  -- Kept, but counted nowhere.
  excluded INTEGER NOT NULL DEFAULT 0,
  UNIQUE (participant_id, at, tracker, fingerprint)
) STRICT;
CREATE INDEX entries_by_import ON entries (import_id) WHERE import_id IS NOT NULL;

-- Other imports that hold the same entry. One of them takes it over when its own import is undone.
CREATE TABLE entry_repeats (
  entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
  import_id INTEGER NOT NULL REFERENCES imports,
  PRIMARY KEY (entry_id, import_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX entry_repeats_by_import ON entry_repeats (import_id);

CREATE VIEW revealed_entries AS
  SELECT * FROM entries
  WHERE import_id IS NULL
     OR import_id NOT IN (SELECT id FROM imports WHERE state != 'done')
     OR EXISTS (SELECT 1 FROM entry_repeats r JOIN imports i ON i.id = r.import_id
                WHERE r.entry_id = entries.id AND i.state = 'done');

CREATE VIEW visible_entries AS SELECT * FROM revealed_entries WHERE NOT excluded;

-- The words that an entry was read from. They are only ever added to.
CREATE TABLE entry_texts (
  entry_id INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  text TEXT NOT NULL,
  marks TEXT NOT NULL,
  doubts TEXT NOT NULL,
  review TEXT NOT NULL CHECK (review IN ('none', 'waiting', 'confirmed'))
) STRICT;
CREATE INDEX entry_texts_by_participant ON entry_texts (participant_id, review);
CREATE INDEX entry_texts_waiting ON entry_texts (entry_id) WHERE review = 'waiting';

CREATE TABLE entry_changes (
  id INTEGER PRIMARY KEY,
  entry_id INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  at INTEGER NOT NULL,
  actor TEXT NOT NULL,
  action TEXT NOT NULL,
  reason TEXT NOT NULL,
  earlier_at INTEGER NOT NULL,
  earlier_fields TEXT NOT NULL
) STRICT;
CREATE INDEX entry_changes_by_participant ON entry_changes (participant_id);
CREATE INDEX entry_changes_by_entry ON entry_changes (entry_id);

-- What has been taken in already, so that a second delivery changes nothing.
CREATE TABLE entry_receipts (
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  client_id TEXT NOT NULL,
  outcome TEXT NOT NULL,
  PRIMARY KEY (participant_id, client_id)
) STRICT, WITHOUT ROWID;

-- Days on which someone said that there was nothing to log, which differs from saying nothing.
CREATE TABLE zero_days (
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  day INTEGER NOT NULL,
  tracker TEXT NOT NULL,
  PRIMARY KEY (participant_id, day, tracker)
) STRICT, WITHOUT ROWID;

CREATE TABLE prompts (
  id INTEGER PRIMARY KEY,
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  tracker TEXT NOT NULL,
  day INTEGER NOT NULL,
  window TEXT NOT NULL,
  opened_at INTEGER NOT NULL,
  remind_at INTEGER,
  expires_at INTEGER NOT NULL,
  texted INTEGER NOT NULL,
  state TEXT NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'answered', 'partial', 'missed')),
  entry_id INTEGER REFERENCES entries ON DELETE SET NULL,
  UNIQUE (participant_id, day, tracker, window)
) STRICT;
CREATE INDEX prompts_due ON prompts (coalesce(remind_at, expires_at)) WHERE state = 'open';
CREATE INDEX prompts_by_entry ON prompts (entry_id) WHERE entry_id IS NOT NULL;
CREATE INDEX prompts_by_day ON prompts (day, tracker, state);

-- Where each person's exchange of texts stands.
CREATE TABLE dialogues (
  participant_id INTEGER PRIMARY KEY REFERENCES participant_keys ON DELETE CASCADE,
  state TEXT NOT NULL
) STRICT;
