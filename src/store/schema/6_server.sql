-- The server's own state, and the notification log.

create table VERSION (
  VER_ID bigint primary key,
  SCHEMA_VERSION varchar(127) not null,
  VERSION_COMMENT varchar(255) not null
);

create table SEQUENCE_TABLE (
  SEQUENCE_NAME varchar(255) primary key,
  NEXT_VAL bigint not null
);

create table METASTORE_DB_PROPERTIES (
  PROPERTY_KEY varchar(255) primary key,
  PROPERTY_VALUE varchar(1000) not null,
  DESCRIPTION varchar(1000),
  PROPERTYCONTENT blob
);

create table NOTIFICATION_LOG (
  NL_ID bigint primary key,
  EVENT_ID bigint not null,
  EVENT_TIME integer not null,
  EVENT_TYPE varchar(32) not null,
  CAT_NAME varchar(256),
  DB_NAME varchar(128),
  TBL_NAME varchar(256),
  MESSAGE text,
  MESSAGE_FORMAT varchar(16),
  unique (EVENT_ID)
);

create table NOTIFICATION_SEQUENCE (
  NNI_ID bigint primary key,
  NEXT_EVENT_ID bigint not null
);

create table MASTER_KEYS (
  KEY_ID serial,
  MASTER_KEY varchar(767)
);

create table DELEGATION_TOKENS (
  TOKEN_IDENT varchar(767) primary key,
  TOKEN varchar(767)
);
