-- An import's rows are invisible until one commit sets its state to 'done'.
CREATE TABLE imports (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  state TEXT NOT NULL,
  process TEXT NOT NULL,
  name TEXT NOT NULL,
  actor TEXT NOT NULL,
  started_at INTEGER NOT NULL,
  report TEXT
) STRICT;
CREATE INDEX hidden_imports ON imports (id) WHERE state != 'done';

CREATE TABLE import_participants (
  import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  first_day INTEGER NOT NULL,
  PRIMARY KEY (import_id, participant_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX import_participants_by_participant ON import_participants (participant_id);

-- Packed by UTC day, so that no change of zone has to move a sample.
CREATE TABLE sample_packs (
  id INTEGER PRIMARY KEY,
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  measure TEXT NOT NULL,
  utc_day INTEGER NOT NULL,
  source TEXT NOT NULL,
  import_id INTEGER NOT NULL REFERENCES imports,
  labels TEXT,
  numbers BLOB NOT NULL
) STRICT;
CREATE INDEX sample_packs_by_day ON sample_packs (participant_id, measure, utc_day, import_id);
CREATE INDEX sample_packs_by_import ON sample_packs (import_id);

CREATE VIEW visible_packs AS
  SELECT * FROM sample_packs WHERE import_id NOT IN (SELECT id FROM imports WHERE state != 'done');

CREATE TABLE daily (
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  day INTEGER NOT NULL,
  figure TEXT NOT NULL,
  value REAL NOT NULL,
  observed_hours INTEGER NOT NULL,
  PRIMARY KEY (participant_id, day, figure)
) STRICT, WITHOUT ROWID;

INSERT INTO stage_cursors VALUES ('daily', 0);
