ALTER TABLE flags ADD COLUMN dismissed INTEGER NOT NULL DEFAULT 0;
CREATE INDEX answered_replies ON flags (cleared_at) WHERE kind = 'reply';

-- What each day's assessment found, for ranking and for the overview.
CREATE TABLE engagement (
  participant_id INTEGER PRIMARY KEY REFERENCES participant_keys ON DELETE CASCADE,
  active INTEGER NOT NULL,
  days_logged INTEGER,
  weeks_reached INTEGER NOT NULL,
  weeks_retained INTEGER NOT NULL,
  streams INTEGER NOT NULL,
  concern REAL NOT NULL
) STRICT;

-- One row for each person with an open flag, derived from the flags.
CREATE TABLE queue (
  participant_id INTEGER PRIMARY KEY REFERENCES participant_keys ON DELETE CASCADE,
  coach TEXT NOT NULL COLLATE NOCASE,
  tier INTEGER NOT NULL,
  rank REAL NOT NULL,
  since INTEGER NOT NULL,
  cause TEXT,
  grouped INTEGER NOT NULL
) STRICT;
CREATE INDEX queue_by_rank ON queue (grouped, tier, rank);
CREATE INDEX queue_by_coach ON queue (coach, grouped, tier, rank);
CREATE INDEX queue_by_cause ON queue (cause, coach) WHERE cause IS NOT NULL;

CREATE TABLE queue_groups (cause TEXT PRIMARY KEY) STRICT;

-- Features that raise flags know nothing of the queue, so triggers note whose row must be worked out again.
CREATE TABLE queue_stale (
  participant_id INTEGER PRIMARY KEY REFERENCES participant_keys ON DELETE CASCADE,
  urgent INTEGER NOT NULL
) STRICT;
CREATE INDEX queue_stale_by_urgency ON queue_stale (urgent);

CREATE TRIGGER flag_raised AFTER INSERT ON flags BEGIN
  INSERT INTO queue_stale VALUES (new.participant_id, new.kind IN ('safety', 'adverse-event', 'reply'))
  ON CONFLICT DO UPDATE SET urgent = max(urgent, excluded.urgent);
END;
CREATE TRIGGER flag_changed AFTER UPDATE ON flags BEGIN
  INSERT INTO queue_stale VALUES (new.participant_id, 0) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER queued_person_changed AFTER UPDATE OF coach, status ON participants
WHEN old.coach IS NOT new.coach OR old.status != new.status BEGIN
  UPDATE queue SET coach = coalesce(new.coach, '') WHERE participant_id = new.id;
  INSERT INTO queue_stale VALUES (new.id, 0) ON CONFLICT DO NOTHING;
END;

CREATE TABLE contacts (
  id INTEGER PRIMARY KEY,
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  kind TEXT NOT NULL,
  text TEXT NOT NULL,
  actor TEXT NOT NULL,
  at INTEGER NOT NULL,
  -- When a follow-up falls due or a snooze ends, until that has happened.
  due_at INTEGER,
  pending INTEGER NOT NULL,
  -- Whose daily capacity it used, if it took someone off a queue.
  charged_to TEXT COLLATE NOCASE
) STRICT;
CREATE INDEX contacts_by_participant ON contacts (participant_id);
CREATE INDEX contacts_due ON contacts (due_at) WHERE pending;
CREATE INDEX contacts_by_time ON contacts (at);

-- People lent to another coach during an absence.
CREATE TABLE covers (
  participant_id INTEGER PRIMARY KEY REFERENCES participant_keys ON DELETE CASCADE,
  absent TEXT NOT NULL COLLATE NOCASE,
  covering TEXT NOT NULL COLLATE NOCASE,
  until_at INTEGER NOT NULL
) STRICT;
CREATE INDEX covers_by_end ON covers (until_at);

INSERT INTO stage_cursors VALUES ('triage', 0);

-- Someone who never sends any data causes no change, and must be assessed all the same.
CREATE TRIGGER participant_enrolled AFTER INSERT ON participants BEGIN
  INSERT INTO due_work VALUES (new.id, 'triage', new.enrolled_at);
END;
