// Roles and grants.

include "objects.thrift"

namespace cpp skep
namespace py skep_idl.privileges

struct Role {
  1: string roleName
  2: i32 createTime
  3: optional string ownerName
}

enum GrantRevokeType {
  GRANT = 1
  REVOKE = 2
}

struct GrantRevokeRoleRequest {
  1: optional GrantRevokeType requestType
  2: optional string roleName
  3: optional string principalName
  4: optional objects.PrincipalType principalType
  5: optional string grantor
  6: optional objects.PrincipalType grantorType
  7: optional bool grantOption
}

struct GrantRevokeRoleResponse {
  1: optional bool success
}

struct GetPrincipalsInRoleRequest {
  1: required string roleName
}

struct RolePrincipalGrant {
  1: optional string roleName
  2: optional string principalName
  3: optional objects.PrincipalType principalType
  4: bool grantOption
  5: i32 grantTime
  6: optional string grantorName
  7: optional objects.PrincipalType grantorPrincipalType
}

struct GetPrincipalsInRoleResponse {
  1: required list<RolePrincipalGrant> principalGrants
}

struct GetRoleGrantsForPrincipalRequest {
  1: required string principal_name
  2: required objects.PrincipalType principal_type
}

struct GetRoleGrantsForPrincipalResponse {
  1: required list<RolePrincipalGrant> principalGrants
}

enum HiveObjectType {
  GLOBAL = 1
  DATABASE = 2
  TABLE = 3
  PARTITION = 4
  COLUMN = 5
  DATACONNECTOR = 6
}

struct HiveObjectRef {
  1: optional HiveObjectType objectType
  2: optional string dbName
  3: optional string objectName
  4: list<string> partValues
  5: optional string columnName
  6: optional string catName
}

struct HiveObjectPrivilege {
  1: optional HiveObjectRef hiveObject
  2: optional string principalName
  3: optional objects.PrincipalType principalType
  4: optional objects.PrivilegeGrantInfo grantInfo
  5: optional string authorizer
}

struct PrivilegeBag {
  1: list<HiveObjectPrivilege> privileges
}

struct GrantRevokePrivilegeRequest {
  1: optional GrantRevokeType requestType
  2: optional PrivilegeBag privileges
  3: optional bool revokeGrantOption
}

struct GrantRevokePrivilegeResponse {
  1: optional bool success
}
