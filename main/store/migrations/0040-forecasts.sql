CREATE TABLE personal_models (
  participant_id INTEGER PRIMARY KEY REFERENCES participant_keys ON DELETE CASCADE,
  trained_at INTEGER NOT NULL,
  intervals INTEGER NOT NULL,
  -- The rest is null where there is too little data.
  model TEXT,
  error REAL,
  baseline_error REAL,
  errors TEXT,
  backtest TEXT
) STRICT;
CREATE INDEX personal_models_by_error ON personal_models (error);

CREATE TABLE forecasts (
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  after_at INTEGER NOT NULL,
  made_at INTEGER NOT NULL,
  model TEXT NOT NULL,
  minutes REAL NOT NULL,
  PRIMARY KEY (participant_id, after_at)
) STRICT, WITHOUT ROWID;

INSERT INTO stage_cursors VALUES ('forecasts', 0);
