-- Skep's own: how each REST request with an Idempotency-Key ended.

create table SKEP_RECEIPTS (
  REQUEST_KEY varchar(36) primary key,
  FINGERPRINT varchar(64) not null,
  REFUSAL integer not null,
  RESULT text not null,
  STORED_AT bigint not null
);

create index SKEP_RECEIPTS_BY_TIME on SKEP_RECEIPTS (STORED_AT);
