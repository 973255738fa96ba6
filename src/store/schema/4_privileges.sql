-- Roles and grants.

create table ROLES (
  ROLE_ID bigint primary key,
  CREATE_TIME bigint not null,
  OWNER_NAME varchar(128),
  ROLE_NAME varchar(128),
  unique (ROLE_NAME)
);

create table ROLE_MAP (
  ROLE_GRANT_ID bigint primary key,
  ADD_TIME bigint not null,
  GRANT_OPTION smallint not null,
  GRANTOR varchar(128),
  GRANTOR_TYPE varchar(128),
  PRINCIPAL_NAME varchar(128),
  PRINCIPAL_TYPE varchar(128),
  ROLE_ID bigint,
  unique (PRINCIPAL_NAME, ROLE_ID, GRANTOR, GRANTOR_TYPE),
  foreign key (ROLE_ID) references ROLES (ROLE_ID)
);
create index ROLE_MAP_BY_ROLE_ID on ROLE_MAP (ROLE_ID);

create table GLOBAL_PRIVS (
  USER_GRANT_ID bigint primary key,
  CREATE_TIME bigint not null,
  GRANT_OPTION smallint not null,
  GRANTOR varchar(128),
  GRANTOR_TYPE varchar(128),
  PRINCIPAL_NAME varchar(128),
  PRINCIPAL_TYPE varchar(128),
  USER_PRIV varchar(128),
  AUTHORIZER varchar(128)
);

create table DB_PRIVS (
  DB_GRANT_ID bigint primary key,
  CREATE_TIME bigint not null,
  DB_ID bigint,
  GRANT_OPTION smallint not null,
  GRANTOR varchar(128),
  GRANTOR_TYPE varchar(128),
  PRINCIPAL_NAME varchar(128),
  PRINCIPAL_TYPE varchar(128),
  DB_PRIV varchar(128),
  AUTHORIZER varchar(128),
  foreign key (DB_ID) references DBS (DB_ID)
);
create index DB_PRIVS_BY_DB_ID on DB_PRIVS (DB_ID);

create table TBL_PRIVS (
  TBL_GRANT_ID bigint primary key,
  CREATE_TIME bigint not null,
  GRANT_OPTION smallint not null,
  GRANTOR varchar(128),
  GRANTOR_TYPE varchar(128),
  PRINCIPAL_NAME varchar(128),
  PRINCIPAL_TYPE varchar(128),
  TBL_PRIV varchar(128),
  TBL_ID bigint,
  AUTHORIZER varchar(128),
  foreign key (TBL_ID) references TBLS (TBL_ID)
);
create index TBL_PRIVS_BY_TBL_ID on TBL_PRIVS (TBL_ID);

create table TBL_COL_PRIVS (
  TBL_COLUMN_GRANT_ID bigint primary key,
  COLUMN_NAME varchar(767),
  CREATE_TIME bigint not null,
  GRANT_OPTION smallint not null,
  GRANTOR varchar(128),
  GRANTOR_TYPE varchar(128),
  PRINCIPAL_NAME varchar(128),
  PRINCIPAL_TYPE varchar(128),
  TBL_COL_PRIV varchar(128),
  TBL_ID bigint,
  AUTHORIZER varchar(128),
  foreign key (TBL_ID) references TBLS (TBL_ID)
);
create index TBL_COL_PRIVS_BY_TBL_ID on TBL_COL_PRIVS (TBL_ID);

create table PART_PRIVS (
  PART_GRANT_ID bigint primary key,
  CREATE_TIME bigint not null,
  GRANT_OPTION smallint not null,
  GRANTOR varchar(128),
  GRANTOR_TYPE varchar(128),
  PART_ID bigint,
  PRINCIPAL_NAME varchar(128),
  PRINCIPAL_TYPE varchar(128),
  PART_PRIV varchar(128),
  AUTHORIZER varchar(128),
  foreign key (PART_ID) references PARTITIONS (PART_ID)
);
create index PART_PRIVS_BY_PART_ID on PART_PRIVS (PART_ID);

create table PART_COL_PRIVS (
  PART_COLUMN_GRANT_ID bigint primary key,
  COLUMN_NAME varchar(767),
  CREATE_TIME bigint not null,
  GRANT_OPTION smallint not null,
  GRANTOR varchar(128),
  GRANTOR_TYPE varchar(128),
  PART_ID bigint,
  PRINCIPAL_NAME varchar(128),
  PRINCIPAL_TYPE varchar(128),
  PART_COL_PRIV varchar(128),
  AUTHORIZER varchar(128),
  foreign key (PART_ID) references PARTITIONS (PART_ID)
);
create index PART_COL_PRIVS_BY_PART_ID on PART_COL_PRIVS (PART_ID);
