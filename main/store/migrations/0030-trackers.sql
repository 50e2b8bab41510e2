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

CREATE VIEW visible_entries AS
  SELECT * FROM entries
  WHERE import_id IS NULL
     OR import_id NOT IN (SELECT id FROM imports WHERE state != 'done')
     OR EXISTS (SELECT 1 FROM entry_repeats r JOIN imports i ON i.id = r.import_id
                WHERE r.entry_id = entries.id AND i.state = 'done');
