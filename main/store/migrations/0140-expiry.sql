-- Local days whose positions a retention limit has deleted, so that their figures cannot be worked out again.
CREATE TABLE expired_days (
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  day INTEGER NOT NULL,
  import_id INTEGER NOT NULL REFERENCES imports ON DELETE CASCADE,
  PRIMARY KEY (participant_id, day, import_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX expired_days_by_import ON expired_days (import_id);
