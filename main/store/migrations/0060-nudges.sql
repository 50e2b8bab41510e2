CREATE TABLE batches (
  id TEXT PRIMARY KEY,
  template TEXT NOT NULL,
  kind TEXT NOT NULL,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE messages (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  -- What caused the message. One cause reaches a person once.
  cause TEXT NOT NULL,
  batch_id TEXT REFERENCES batches,
  kind TEXT NOT NULL,
  body TEXT NOT NULL,
  channel TEXT NOT NULL,
  state TEXT NOT NULL,
  reason TEXT,
  created_at INTEGER NOT NULL,
  due_at INTEGER NOT NULL,
  expires_at INTEGER NOT NULL,
  attempted_at INTEGER,
  provider_id TEXT,
  protocol_version INTEGER NOT NULL,
  UNIQUE (participant_id, cause)
) STRICT;
CREATE INDEX messages_by_state ON messages (state, channel, due_at);
CREATE INDEX messages_by_batch ON messages (batch_id, state) WHERE batch_id IS NOT NULL;
CREATE INDEX messages_by_participant ON messages (participant_id, due_at);

-- By number, because that is what the carrier blocks.
CREATE TABLE opt_outs (phone TEXT PRIMARY KEY, at INTEGER NOT NULL) STRICT;
