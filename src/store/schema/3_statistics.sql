-- Column statistics.

create table TAB_COL_STATS (
  CS_ID bigint primary key,
  COLUMN_NAME varchar(767),
  COLUMN_TYPE varchar(128),
  TBL_ID bigint not null,
  LONG_LOW_VALUE bigint,
  LONG_HIGH_VALUE bigint,
  DOUBLE_LOW_VALUE double,
  DOUBLE_HIGH_VALUE double,
  BIG_DECIMAL_LOW_VALUE varchar(4000),
  BIG_DECIMAL_HIGH_VALUE varchar(4000),
  NUM_NULLS bigint not null,
  NUM_DISTINCTS bigint,
  BIT_VECTOR blob,
  AVG_COL_LEN double,
  MAX_COL_LEN bigint,
  NUM_TRUES bigint,
  NUM_FALSES bigint,
  LAST_ANALYZED bigint not null,
  ENGINE varchar(128) not null,
  HISTOGRAM blob,
  foreign key (TBL_ID) references TBLS (TBL_ID)
);
create index TAB_COL_STATS_BY_TBL_ID on TAB_COL_STATS (TBL_ID);

create table PART_COL_STATS (
  CS_ID bigint primary key,
  COLUMN_NAME varchar(767),
  COLUMN_TYPE varchar(128),
  PART_ID bigint not null,
  LONG_LOW_VALUE bigint,
  LONG_HIGH_VALUE bigint,
  DOUBLE_LOW_VALUE double,
  DOUBLE_HIGH_VALUE double,
  BIG_DECIMAL_LOW_VALUE varchar(4000),
  BIG_DECIMAL_HIGH_VALUE varchar(4000),
  NUM_NULLS bigint not null,
  NUM_DISTINCTS bigint,
  BIT_VECTOR blob,
  AVG_COL_LEN double,
  MAX_COL_LEN bigint,
  NUM_TRUES bigint,
  NUM_FALSES bigint,
  LAST_ANALYZED bigint not null,
  ENGINE varchar(128) not null,
  HISTOGRAM blob,
  foreign key (PART_ID) references PARTITIONS (PART_ID)
);
create index PART_COL_STATS_BY_PART_ID on PART_COL_STATS (PART_ID);
