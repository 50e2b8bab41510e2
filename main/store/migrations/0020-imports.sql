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
  last_day INTEGER NOT NULL,
  PRIMARY KEY (import_id, participant_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX import_participants_by_participant ON import_participants (participant_id, last_day);

-- Fingerprints of the files that were imported as one person's, so that none is taken for someone else's too.
CREATE TABLE import_files (
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  fingerprint TEXT NOT NULL,
  import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
  PRIMARY KEY (participant_id, fingerprint, import_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX import_files_by_fingerprint ON import_files (fingerprint);
CREATE INDEX import_files_by_import ON import_files (import_id);

-- How to read a table that no reader knows. The signature is its column names.
CREATE TABLE table_mappings (
  signature TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  mapping TEXT NOT NULL
) STRICT;

-- Packed by UTC day, so that no change of zone has to move a sample.
CREATE TABLE sample_packs (
  id INTEGER PRIMARY KEY,
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  measure TEXT NOT NULL,
  utc_day INTEGER NOT NULL,
  source TEXT NOT NULL,
  import_id INTEGER NOT NULL REFERENCES imports,
  -- Which of the import's files it came from, where repeats within a file count.
  file_number INTEGER NOT NULL DEFAULT 0,
  utc_offset INTEGER,
  labels TEXT,
  numbers BLOB NOT NULL
) STRICT;
CREATE INDEX sample_packs_by_day ON sample_packs (participant_id, measure, utc_day, import_id);
CREATE INDEX sample_packs_by_import ON sample_packs (import_id);

-- Nothing reads the locations of someone who has since declined their use.
CREATE VIEW visible_packs AS
  SELECT * FROM sample_packs s WHERE import_id NOT IN (SELECT id FROM imports WHERE state != 'done')
    AND (measure NOT IN ('location', 'visit') OR
      (SELECT granted FROM consents WHERE participant_id = s.participant_id AND item = 'location' ORDER BY id DESC LIMIT 1) IS NOT 0);

CREATE TABLE daily (
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  day INTEGER NOT NULL,
  figure TEXT NOT NULL,
  value REAL NOT NULL,
  observed_hours INTEGER NOT NULL,
  PRIMARY KEY (participant_id, day, figure)
) STRICT, WITHOUT ROWID;

INSERT INTO stage_cursors VALUES ('daily', 0);
