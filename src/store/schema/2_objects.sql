-- Catalogs, databases and what they hold.

create table CTLGS (
  CTLG_ID bigint primary key,
  NAME varchar(256),
  DESC varchar(4000),
  LOCATION_URI varchar(4000) not null,
  CREATE_TIME bigint,
  unique (NAME)
);

create table DBS (
  DB_ID bigint primary key,
  DESC varchar(4000),
  DB_LOCATION_URI varchar(4000) not null,
  NAME varchar(128),
  OWNER_NAME varchar(128),
  OWNER_TYPE varchar(10),
  CTLG_NAME varchar(256) not null default 'hive',
  CREATE_TIME bigint,
  DB_MANAGED_LOCATION_URI varchar(4000),
  TYPE varchar(32) not null default 'NATIVE',
  DATACONNECTOR_NAME varchar(128),
  REMOTE_DBNAME varchar(128),
  unique (NAME, CTLG_NAME),
  foreign key (CTLG_NAME) references CTLGS (NAME)
);

create table DATABASE_PARAMS (
  DB_ID bigint not null,
  PARAM_KEY varchar(180) not null,
  PARAM_VALUE text,
  primary key (DB_ID, PARAM_KEY),
  foreign key (DB_ID) references DBS (DB_ID)
);

create table TBLS (
  TBL_ID bigint primary key,
  CREATE_TIME bigint not null,
  DB_ID bigint,
  LAST_ACCESS_TIME bigint not null,
  OWNER varchar(767),
  OWNER_TYPE varchar(10),
  RETENTION bigint not null,
  SD_ID bigint,
  TBL_NAME varchar(256),
  TBL_TYPE varchar(128),
  VIEW_EXPANDED_TEXT text,
  VIEW_ORIGINAL_TEXT text,
  IS_REWRITE_ENABLED boolean not null default false,
  WRITE_ID bigint default 0,
  unique (DB_ID, TBL_NAME),
  foreign key (DB_ID) references DBS (DB_ID),
  foreign key (SD_ID) references SDS (SD_ID)
);
create index TBLS_BY_SD_ID on TBLS (SD_ID);

create table TABLE_PARAMS (
  TBL_ID bigint not null,
  PARAM_KEY varchar(256) not null,
  PARAM_VALUE text,
  primary key (TBL_ID, PARAM_KEY),
  foreign key (TBL_ID) references TBLS (TBL_ID)
);

create table PARTITION_KEYS (
  TBL_ID bigint not null,
  PKEY_COMMENT varchar(4000),
  PKEY_NAME varchar(128) not null,
  PKEY_TYPE varchar(767) not null,
  INTEGER_IDX bigint not null,
  primary key (TBL_ID, PKEY_NAME),
  foreign key (TBL_ID) references TBLS (TBL_ID)
);

create table PARTITIONS (
  PART_ID bigint primary key,
  CREATE_TIME bigint not null,
  LAST_ACCESS_TIME bigint not null,
  PART_NAME longname,
  SD_ID bigint,
  TBL_ID bigint,
  WRITE_ID bigint default 0,
  unique (TBL_ID, PART_NAME),
  foreign key (SD_ID) references SDS (SD_ID),
  foreign key (TBL_ID) references TBLS (TBL_ID)
);
create index PARTITIONS_BY_SD_ID on PARTITIONS (SD_ID);

create table PARTITION_KEY_VALS (
  PART_ID bigint not null,
  PART_KEY_VAL varchar(256),
  INTEGER_IDX bigint not null,
  primary key (PART_ID, INTEGER_IDX),
  foreign key (PART_ID) references PARTITIONS (PART_ID)
);

create table PARTITION_PARAMS (
  PART_ID bigint not null,
  PARAM_KEY varchar(256) not null,
  PARAM_VALUE text,
  primary key (PART_ID, PARAM_KEY),
  foreign key (PART_ID) references PARTITIONS (PART_ID)
);

create table FUNCS (
  FUNC_ID bigint primary key,
  CLASS_NAME varchar(4000),
  CREATE_TIME integer not null,
  DB_ID bigint,
  FUNC_NAME varchar(128),
  FUNC_TYPE integer not null,
  OWNER_NAME varchar(128),
  OWNER_TYPE varchar(10),
  unique (DB_ID, FUNC_NAME),
  foreign key (DB_ID) references DBS (DB_ID)
);

create table FUNC_RU (
  FUNC_ID bigint not null,
  RESOURCE_TYPE integer not null,
  RESOURCE_URI varchar(4000),
  INTEGER_IDX integer not null,
  primary key (FUNC_ID, INTEGER_IDX),
  foreign key (FUNC_ID) references FUNCS (FUNC_ID)
);

create table IDXS (
  INDEX_ID bigint primary key,
  CREATE_TIME bigint not null,
  DEFERRED_REBUILD boolean not null,
  INDEX_HANDLER_CLASS varchar(4000),
  INDEX_NAME varchar(128),
  INDEX_TBL_ID bigint,
  LAST_ACCESS_TIME bigint not null,
  ORIG_TBL_ID bigint,
  SD_ID bigint,
  unique (ORIG_TBL_ID, INDEX_NAME),
  foreign key (INDEX_TBL_ID) references TBLS (TBL_ID),
  foreign key (ORIG_TBL_ID) references TBLS (TBL_ID),
  foreign key (SD_ID) references SDS (SD_ID)
);
create index IDXS_BY_INDEX_TBL_ID on IDXS (INDEX_TBL_ID);
create index IDXS_BY_SD_ID on IDXS (SD_ID);

create table INDEX_PARAMS (
  INDEX_ID bigint not null,
  PARAM_KEY varchar(256) not null,
  PARAM_VALUE text,
  primary key (INDEX_ID, PARAM_KEY),
  foreign key (INDEX_ID) references IDXS (INDEX_ID)
);

create table KEY_CONSTRAINTS (
  CHILD_CD_ID bigint,
  CHILD_INTEGER_IDX bigint,
  CHILD_TBL_ID bigint,
  PARENT_CD_ID bigint,
  PARENT_INTEGER_IDX bigint not null,
  PARENT_TBL_ID bigint not null,
  POSITION bigint not null,
  CONSTRAINT_NAME varchar(400) not null,
  CONSTRAINT_TYPE smallint not null,
  UPDATE_RULE smallint,
  DELETE_RULE smallint,
  ENABLE_VALIDATE_RELY smallint not null,
  DEFAULT_VALUE varchar(4000),
  primary key (PARENT_TBL_ID, CONSTRAINT_NAME, POSITION)
);
create index KEY_CONSTRAINTS_BY_CHILD_TBL_ID on KEY_CONSTRAINTS (CHILD_TBL_ID);

create table MV_CREATION_METADATA (
  MV_CREATION_METADATA_ID bigint primary key,
  CAT_NAME varchar(256) not null,
  DB_NAME varchar(128) not null,
  TBL_NAME varchar(256) not null,
  TXN_LIST text,
  MATERIALIZATION_TIME bigint not null
);
create index MV_CREATION_METADATA_BY_TBL_NAME on MV_CREATION_METADATA (TBL_NAME, DB_NAME);

create table MV_TABLES_USED (
  MV_CREATION_METADATA_ID bigint not null,
  TBL_ID bigint not null,
  INSERTED_COUNT bigint not null default 0,
  UPDATED_COUNT bigint not null default 0,
  DELETED_COUNT bigint not null default 0,
  primary key (TBL_ID, MV_CREATION_METADATA_ID),
  foreign key (MV_CREATION_METADATA_ID) references MV_CREATION_METADATA (MV_CREATION_METADATA_ID),
  foreign key (TBL_ID) references TBLS (TBL_ID)
);
create index MV_TABLES_USED_BY_MV_CREATION_METADATA_ID on MV_TABLES_USED (MV_CREATION_METADATA_ID);
