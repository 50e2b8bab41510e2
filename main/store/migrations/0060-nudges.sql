CREATE TABLE batches (
  id TEXT PRIMARY KEY,
  template TEXT NOT NULL,
  kind TEXT NOT NULL,
  actor TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  -- 'paused' or 'cancelled', which also holds for messages that are still being queued.
  stopped TEXT
) STRICT;

CREATE TABLE messages (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  participant_id INTEGER NOT NULL REFERENCES participant_keys ON DELETE CASCADE,
  -- What caused the message. One cause reaches a person once.
  cause TEXT NOT NULL,
  batch_id TEXT REFERENCES batches,
  rule TEXT,
  -- 1 while it only foresees a rule's decision, so that Twilio can hold it.
  foreseen INTEGER NOT NULL DEFAULT 0,
  -- The member of staff who wrote it to this one person.
  author TEXT,
  kind TEXT NOT NULL,
  priority INTEGER NOT NULL DEFAULT 0,
  body TEXT NOT NULL,
  channel TEXT NOT NULL,
  state TEXT NOT NULL,
  reason TEXT,
  created_at INTEGER NOT NULL,
  due_at INTEGER NOT NULL,
  -- The local time that was asked for, so that the message follows a move to another zone.
  wall_time INTEGER,
  expires_at INTEGER NOT NULL,
  attempted_at INTEGER,
  phone TEXT,
  provider_id TEXT,
  -- The first try, where the carrier could not deliver it and it was tried once more.
  earlier_provider_id TEXT,
  delivered INTEGER NOT NULL DEFAULT 0,
  -- When to ask Twilio about it again.
  check_at INTEGER,
  -- The state that it takes once Twilio has given it back.
  withdraw_to TEXT,
  protocol_version INTEGER NOT NULL,
  UNIQUE (participant_id, cause)
) STRICT;
CREATE INDEX messages_by_state ON messages (state, channel, foreseen, due_at);
CREATE INDEX messages_by_batch ON messages (batch_id, state) WHERE batch_id IS NOT NULL;
CREATE INDEX messages_by_participant ON messages (participant_id, due_at);
CREATE INDEX waiting_by_expiry ON messages (expires_at) WHERE state = 'queued';
CREATE INDEX waiting_answers ON messages (channel, due_at) WHERE state = 'queued' AND kind IN ('reply', 'safety');
CREATE INDEX messages_to_check ON messages (state, check_at) WHERE check_at IS NOT NULL;
CREATE INDEX messages_to_withdraw ON messages (state, due_at) WHERE withdraw_to IS NOT NULL;

-- By number, because that is what the carrier blocks. Twilio knows nothing of those given `in_words`.
CREATE TABLE opt_outs (phone TEXT PRIMARY KEY, at INTEGER NOT NULL, in_words INTEGER NOT NULL DEFAULT 0) STRICT;

-- Texts to numbers that are no participant's: tests, the person on call, and safety replies to strangers.
CREATE TABLE direct_texts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  purpose TEXT NOT NULL,
  phone TEXT NOT NULL,
  body TEXT NOT NULL,
  channel TEXT NOT NULL,
  state TEXT NOT NULL,
  reason TEXT,
  created_at INTEGER NOT NULL,
  provider_id TEXT
) STRICT;
CREATE INDEX direct_texts_by_state ON direct_texts (state);
CREATE INDEX direct_texts_by_phone ON direct_texts (phone, created_at);

CREATE TABLE inbound (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  -- Null where the number is nobody's, or more than one person's.
  participant_id INTEGER REFERENCES participant_keys ON DELETE CASCADE,
  phone TEXT,
  body TEXT NOT NULL,
  channel TEXT NOT NULL,
  at INTEGER NOT NULL,
  -- What it turned out to be. Null until it has been routed.
  topic TEXT,
  provider_id TEXT,
  unread INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX inbound_by_participant ON inbound (participant_id, at);
CREATE INDEX inbound_by_phone ON inbound (phone, at);
CREATE INDEX inbound_to_route ON inbound (at) WHERE topic IS NULL;

-- Outlives erasure, so that the next poll does not bring an erased text back.
CREATE TABLE fetched_texts (provider_id TEXT PRIMARY KEY, at INTEGER NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE conversations (
  participant_id INTEGER PRIMARY KEY REFERENCES participant_keys ON DELETE CASCADE,
  last_at INTEGER NOT NULL,
  unread INTEGER NOT NULL
) STRICT;
CREATE INDEX conversations_by_time ON conversations (unread > 0, last_at);

CREATE TABLE safety_alerts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  participant_id INTEGER REFERENCES participant_keys ON DELETE CASCADE,
  inbound_id INTEGER NOT NULL REFERENCES inbound ON DELETE CASCADE,
  raised_at INTEGER NOT NULL,
  paged_at INTEGER,
  pages INTEGER NOT NULL DEFAULT 0,
  acknowledged_by TEXT,
  -- Automatic messages are paused until then.
  closed_at INTEGER
) STRICT;
CREATE INDEX safety_alerts_by_participant ON safety_alerts (participant_id, closed_at);
CREATE INDEX safety_alerts_by_text ON safety_alerts (inbound_id);
CREATE INDEX open_safety_alerts ON safety_alerts (id) WHERE closed_at IS NULL;

CREATE TABLE saved_replies (name TEXT PRIMARY KEY COLLATE NOCASE, text TEXT NOT NULL) STRICT;

-- Every decision point of the rules up to `decided_to` has been dealt with.
CREATE TABLE rule_progress (
  participant_id INTEGER PRIMARY KEY REFERENCES participant_keys ON DELETE CASCADE,
  decided_to INTEGER NOT NULL,
  -- How far their messages have been worked out for Twilio's scheduler.
  foreseen_to INTEGER NOT NULL
) STRICT;
CREATE INDEX rule_progress_by_time ON rule_progress (decided_to);

-- Enrolment changes no data, so nothing else would bring a new person to the rules.
CREATE TRIGGER rules_meet_participant AFTER INSERT ON participants BEGIN
  INSERT OR REPLACE INTO due_work VALUES (NEW.id, 'rules', 0);
END;

INSERT INTO stage_cursors VALUES ('rules', 0), ('rules after forecasts', 0);
