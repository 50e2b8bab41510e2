-- One mailbox each: a code that is `invited` or `used`, a `paired` phone, or one that is `closed` and leaving the relay.
CREATE TABLE phones (
  mailbox TEXT PRIMARY KEY,
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  state TEXT NOT NULL CHECK (state IN ('invited', 'used', 'paired', 'closed')),
  secret TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  -- When the relay must next be told about it.
  due_at INTEGER NOT NULL DEFAULT 0,
  -- That of the latest answer.
  sequence INTEGER NOT NULL DEFAULT 0,
  expires_at INTEGER,
  welcome TEXT,
  received INTEGER NOT NULL DEFAULT 0,
  missing INTEGER NOT NULL DEFAULT 0,
  refusals TEXT NOT NULL DEFAULT '[]',
  heard_at INTEGER,
  skew INTEGER NOT NULL DEFAULT 0,
  push_key TEXT,
  push_private_key TEXT,
  -- The browser's push subscription.
  push_token TEXT
) STRICT;
CREATE INDEX phones_by_participant ON phones (participant_id, state);
CREATE UNIQUE INDEX paired_phones ON phones (participant_id) WHERE state = 'paired';
CREATE INDEX phones_by_state ON phones (state, expires_at);
CREATE INDEX phones_by_due ON phones (due_at);

CREATE TABLE phone_uploads (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  key TEXT NOT NULL,
  name TEXT NOT NULL,
  size INTEGER NOT NULL,
  pieces INTEGER NOT NULL DEFAULT 0,
  state TEXT NOT NULL DEFAULT 'arriving' CHECK (state IN ('arriving', 'whole', 'ended')),
  outcome TEXT,
  UNIQUE (participant_id, key)
) STRICT;
CREATE INDEX whole_uploads ON phone_uploads (id) WHERE state = 'whole';

-- Kept here until they are imported, so that an export never lies on the disk unencrypted.
CREATE TABLE phone_upload_pieces (
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  upload_id INTEGER NOT NULL,
  position INTEGER NOT NULL,
  bytes BLOB NOT NULL,
  UNIQUE (participant_id, upload_id, position)
) STRICT;

-- Whatever changes what a phone shows makes its view due.
CREATE TRIGGER phones_follow_data AFTER INSERT ON changes BEGIN
  UPDATE phones SET due_at = 0 WHERE participant_id = NEW.participant_id AND state = 'paired';
END;
CREATE TRIGGER phones_follow_phases AFTER INSERT ON phase_spans BEGIN
  UPDATE phones SET due_at = 0 WHERE participant_id = NEW.participant_id AND state = 'paired';
END;
CREATE TRIGGER phones_follow_prompts AFTER INSERT ON prompts BEGIN
  UPDATE phones SET due_at = 0 WHERE participant_id = NEW.participant_id AND state = 'paired';
END;
CREATE TRIGGER phones_follow_suggestions AFTER UPDATE OF state, reward ON suggestions BEGIN
  UPDATE phones SET due_at = 0 WHERE participant_id = NEW.participant_id AND state = 'paired';
END;
CREATE TRIGGER phones_follow_messages AFTER UPDATE OF state ON messages WHEN NEW.state = 'sent' BEGIN
  UPDATE phones SET due_at = 0 WHERE participant_id = NEW.participant_id AND state = 'paired';
END;
CREATE TRIGGER phones_follow_alerts AFTER UPDATE OF closed_at ON safety_alerts BEGIN
  UPDATE phones SET due_at = 0 WHERE participant_id = NEW.participant_id AND state = 'paired';
END;
CREATE TRIGGER phones_follow_protocol AFTER INSERT ON protocol_versions BEGIN
  UPDATE phones SET due_at = 0 WHERE state = 'paired';
END;
CREATE TRIGGER phones_follow_trackers AFTER INSERT ON trackers BEGIN
  UPDATE phones SET due_at = 0 WHERE state = 'paired';
END;
