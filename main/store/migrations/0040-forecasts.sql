-- The `auto` model in service.
CREATE TABLE personal_models (
  participant_id INTEGER PRIMARY KEY REFERENCES participant_keys ON DELETE CASCADE,
  trained_at INTEGER NOT NULL,
  intervals INTEGER NOT NULL,
  fit_for_nudging INTEGER NOT NULL,
  drifting INTEGER NOT NULL,
  -- From the test on later events. Null where there is too little data.
  error REAL,
  baseline_error REAL,
  coverage REAL,
  -- Totals over the stored forecasts whose outcome is known.
  live_count INTEGER NOT NULL,
  live_error REAL NOT NULL,
  live_within INTEGER NOT NULL
) STRICT;
CREATE INDEX personal_models_by_error ON personal_models (error);

-- The forecast that follows each person's latest event, as 32-bit cumulative chances.
CREATE TABLE open_forecasts (
  participant_id INTEGER PRIMARY KEY REFERENCES participant_keys ON DELETE CASCADE,
  after_at INTEGER NOT NULL,
  distribution BLOB NOT NULL
) STRICT;

-- Run 0 is the model in service. Other runs compare models, and one counts once the setting "forecast run" names it.
CREATE TABLE backtests (
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  run INTEGER NOT NULL,
  model TEXT NOT NULL,
  error REAL NOT NULL,
  detail TEXT NOT NULL,
  UNIQUE (participant_id, run, model)
) STRICT;
CREATE INDEX backtests_by_run ON backtests (run, model, participant_id, error);

-- Written before the outcome is known. Only `actual_minutes` ever changes.
CREATE TABLE forecasts (
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  -- The tracker, and the label if there is one.
  target TEXT NOT NULL,
  after_at INTEGER NOT NULL,
  made_at INTEGER NOT NULL,
  minutes REAL NOT NULL,
  low_minutes REAL NOT NULL,
  high_minutes REAL NOT NULL,
  actual_minutes REAL,
  PRIMARY KEY (participant_id, target, after_at)
) STRICT, WITHOUT ROWID;

CREATE TABLE shared_parameters (
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  known_at INTEGER NOT NULL,
  shape BLOB NOT NULL,
  UNIQUE (participant_id, known_at)
) STRICT;
CREATE INDEX shared_parameters_by_time ON shared_parameters (known_at, participant_id);

-- Keyed by a short hash, so that nobody's own words outlive their entries.
CREATE TABLE location_kinds (
  fingerprint INTEGER PRIMARY KEY,
  kind TEXT NOT NULL
) STRICT;

INSERT INTO stage_cursors VALUES ('forecast-shares', 0), ('forecasts', 0);
