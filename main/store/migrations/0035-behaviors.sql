-- Rows of the life log belong to the day whose records gave them, and are replaced with that day.
CREATE TABLE life_log (
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  day INTEGER NOT NULL,
  start_at REAL NOT NULL,
  end_at REAL NOT NULL,
  mode TEXT NOT NULL,
  source TEXT NOT NULL,
  route REAL,
  PRIMARY KEY (participant_id, day, start_at)
) STRICT, WITHOUT ROWID;

CREATE TABLE stays (
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  day INTEGER NOT NULL,
  start_at REAL NOT NULL,
  end_at REAL NOT NULL,
  lat REAL NOT NULL,
  lon REAL NOT NULL,
  label TEXT,
  lone INTEGER NOT NULL,
  night_minutes REAL NOT NULL,
  office_minutes REAL NOT NULL,
  place REAL,
  PRIMARY KEY (participant_id, day, start_at)
) STRICT, WITHOUT ROWID;

-- The key of a place or a route is the instant of its first use, so it survives being worked out again.
CREATE TABLE places (
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  key REAL NOT NULL,
  lat REAL NOT NULL,
  lon REAL NOT NULL,
  hours REAL NOT NULL,
  visits INTEGER NOT NULL,
  label TEXT NOT NULL,
  name TEXT,
  corrected INTEGER NOT NULL,
  PRIMARY KEY (participant_id, key)
) STRICT, WITHOUT ROWID;

-- Tied to a spot and not to a place, because places merge and split as data arrives.
CREATE TABLE place_corrections (
  id INTEGER PRIMARY KEY,
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  lat REAL NOT NULL,
  lon REAL NOT NULL,
  label TEXT,
  name TEXT
) STRICT;
CREATE INDEX place_corrections_by_participant ON place_corrections (participant_id);

CREATE TABLE routes (
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  key REAL NOT NULL,
  first_day INTEGER NOT NULL,
  mode TEXT NOT NULL,
  metres REAL NOT NULL,
  path TEXT NOT NULL,
  PRIMARY KEY (participant_id, key)
) STRICT;

CREATE TABLE imported_foods (
  id INTEGER PRIMARY KEY,
  code TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL COLLATE NOCASE,
  kcal_per_100g REAL NOT NULL,
  portion_g REAL
) STRICT;
CREATE INDEX imported_foods_by_name ON imported_foods (name);
-- Its rowid is the food's id.
CREATE VIRTUAL TABLE imported_food_search USING fts5 (name, tokenize = 'porter unicode61');

CREATE TABLE food_photos (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  at INTEGER NOT NULL,
  meal TEXT NOT NULL,
  -- What the labellers agreed on, once they have.
  agreed TEXT,
  digest TEXT NOT NULL,
  media_type TEXT NOT NULL,
  image BLOB NOT NULL,
  UNIQUE (participant_id, at, digest)
) STRICT;
CREATE INDEX food_photos_waiting ON food_photos (id) WHERE agreed IS NULL;

CREATE TABLE photo_labels (
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  photo_id INTEGER NOT NULL REFERENCES food_photos ON DELETE CASCADE,
  labeller TEXT NOT NULL COLLATE NOCASE,
  items TEXT NOT NULL,
  PRIMARY KEY (photo_id, labeller)
) STRICT;
CREATE INDEX photo_labels_by_participant ON photo_labels (participant_id);

INSERT INTO stage_cursors VALUES ('behaviors', 0);
