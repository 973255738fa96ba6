-- Locks, transactions and write ids.

create table HIVE_LOCKS (
  HL_LOCK_EXT_ID bigint not null,
  HL_LOCK_INT_ID bigint not null,
  HL_TXNID bigint not null,
  HL_DB varchar(128) not null,
  HL_TABLE varchar(256),
  HL_PARTITION varchar(767),
  HL_LOCK_STATE char(1) not null,
  HL_LOCK_TYPE char(1) not null,
  HL_LAST_HEARTBEAT bigint not null,
  HL_ACQUIRED_AT bigint,
  HL_USER varchar(128) not null,
  HL_HOST varchar(128) not null,
  HL_HEARTBEAT_COUNT integer,
  HL_AGENT_INFO varchar(128),
  HL_BLOCKEDBY_EXT_ID bigint,
  HL_BLOCKEDBY_INT_ID bigint,
  primary key (HL_LOCK_EXT_ID, HL_LOCK_INT_ID)
);
create index HIVE_LOCKS_BY_HL_TXNID on HIVE_LOCKS (HL_TXNID);
create index HIVE_LOCKS_BY_HL_DB on HIVE_LOCKS (HL_DB, HL_TABLE);

create table NEXT_LOCK_ID (
  NL_NEXT bigint not null
);

create table AUX_TABLE (
  MT_KEY1 varchar(128) not null,
  MT_KEY2 bigint not null,
  MT_COMMENT varchar(255),
  primary key (MT_KEY1, MT_KEY2)
);

create table TXNS (
  TXN_ID serial,
  TXN_STATE char(1) not null,
  TXN_STARTED bigint not null,
  TXN_LAST_HEARTBEAT bigint not null,
  TXN_USER varchar(128) not null,
  TXN_HOST varchar(128) not null,
  TXN_AGENT_INFO varchar(128),
  TXN_META_INFO varchar(128),
  TXN_HEARTBEAT_COUNT integer,
  TXN_TYPE integer
);

create table TXN_LOCK_TBL (
  TXN_LOCK bigint not null
);

create table TXN_COMPONENTS (
  TC_TXNID bigint not null,
  TC_DATABASE varchar(128) not null,
  TC_TABLE varchar(256),
  TC_PARTITION varchar(767),
  TC_OPERATION_TYPE char(1) not null,
  TC_WRITEID bigint,
  foreign key (TC_TXNID) references TXNS (TXN_ID)
);
create index TXN_COMPONENTS_BY_TC_TXNID on TXN_COMPONENTS (TC_TXNID);

create table COMPLETED_TXN_COMPONENTS (
  CTC_TXNID bigint not null,
  CTC_DATABASE varchar(128) not null,
  CTC_TABLE varchar(256),
  CTC_PARTITION varchar(767),
  CTC_TIMESTAMP timestamp not null default current_timestamp,
  CTC_WRITEID bigint,
  CTC_UPDATE_DELETE char(1) not null
);
create index COMPLETED_TXN_COMPONENTS_BY_CTC_DATABASE on COMPLETED_TXN_COMPONENTS (CTC_DATABASE, CTC_TABLE);

create table WRITE_SET (
  WS_DATABASE varchar(128) not null,
  WS_TABLE varchar(256) not null,
  WS_PARTITION varchar(767),
  WS_TXNID bigint not null,
  WS_COMMIT_ID bigint not null,
  WS_OPERATION_TYPE char(1) not null
);
create index WRITE_SET_BY_WS_DATABASE on WRITE_SET (WS_DATABASE, WS_TABLE);

create table TXN_TO_WRITE_ID (
  T2W_TXNID bigint not null,
  T2W_DATABASE varchar(128) not null,
  T2W_TABLE varchar(256) not null,
  T2W_WRITEID bigint not null,
  unique (T2W_DATABASE, T2W_TABLE, T2W_TXNID),
  unique (T2W_DATABASE, T2W_TABLE, T2W_WRITEID)
);

create table NEXT_WRITE_ID (
  NWI_DATABASE varchar(128) not null,
  NWI_TABLE varchar(256) not null,
  NWI_NEXT bigint not null,
  unique (NWI_DATABASE, NWI_TABLE)
);

create table MIN_HISTORY_LEVEL (
  MHL_TXNID bigint primary key,
  MHL_MIN_OPEN_TXNID bigint not null
);

create table MIN_HISTORY_WRITE_ID (
  MH_TXNID bigint not null,
  MH_DATABASE varchar(128) not null,
  MH_TABLE varchar(256) not null,
  MH_WRITEID bigint not null,
  foreign key (MH_TXNID) references TXNS (TXN_ID)
);
