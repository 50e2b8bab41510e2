CREATE TABLE suggestions (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  day INTEGER NOT NULL,
  pool TEXT NOT NULL,
  arm TEXT NOT NULL,
  arm_count INTEGER NOT NULL,
  exploration REAL NOT NULL,
  probability REAL NOT NULL,
  text TEXT NOT NULL,
  evidence TEXT NOT NULL,
  reward REAL,
  UNIQUE (participant_id, day, pool)
) STRICT;
CREATE INDEX suggestions_by_day ON suggestions (day DESC, participant_id);

INSERT INTO stage_cursors VALUES ('suggestions', 0);
