"""Reading partitions and their names: one, all, by name, and by partial specification."""

from differential import samples
from differential.calls import operation
from differential.draw import MISSING_TABLE, WRONG_VALUES, Draw
from support.client import hms

_USER = ("ann", ["staff"])


@operation(
    *("get_partition", "get_partition_req", "get_partition_with_auth", "get_partition_by_name"),
    faults=("no_partition", *MISSING_TABLE, *WRONG_VALUES),
)
def get_partition(draw: Draw):
    table, existing = draw.table_with_partitions()
    database, name = draw.address(table)
    values = draw.twisted_values(draw.one(*existing).values)
    return draw.call(
        {
            "get_partition": (draw.prefixed(database), name, values),
            "get_partition_req": (hms.GetPartitionRequest("hive", database, name, values),),
            "get_partition_with_auth": (database, name, values, *_USER),
            "get_partition_by_name": (database, name, samples.partition_name(table, values)),
        }
    )


def _listed_table(draw: Draw):
    if draw.twist == "unpartitioned":
        return draw.table("plain", lambda table: not table.partitionKeys)
    return draw.table_with_partitions()[0]


@operation(
    *("get_partitions", "get_partitions_req", "get_partitions_with_auth"),
    faults=("bad_prefix",),
    oddities=(*MISSING_TABLE, "unpartitioned", "zero_limit"),
    never_refused=("get_partitions_req",),
)
def get_partitions(draw: Draw):
    database, name = draw.address(_listed_table(draw))
    limit = 0 if draw.twist == "zero_limit" else draw.limit()
    return draw.call(
        {
            "get_partitions": (draw.prefixed(database), name, limit),
            "get_partitions_req": (hms.PartitionsRequest("hive", database, name, limit),),
            "get_partitions_with_auth": (draw.prefixed(database), name, limit, *_USER),
        }
    )


@operation(
    "get_partition_names",
    "fetch_partition_names_req",
    faults=("bad_prefix",),
    oddities=(*MISSING_TABLE, "unpartitioned", "zero_limit"),
    never_refused=("fetch_partition_names_req",),
)
def get_partition_names(draw: Draw):
    database, name = draw.address(_listed_table(draw))
    limit = 0 if draw.twist == "zero_limit" else draw.limit()
    request = hms.PartitionsRequest("hive", database, name, limit)
    return draw.call(
        {
            "get_partition_names": (draw.prefixed(database), name, limit),
            "fetch_partition_names_req": (request,),
        }
    )


@operation(
    *("get_partitions_ps", "get_partitions_ps_with_auth", "get_partitions_ps_with_auth_req"),
    *("get_partition_names_ps", "get_partition_names_ps_req"),
    faults=("too_many_values", *MISSING_TABLE),
    oddities=("no_partition", "no_values"),
    weight=3,
)
def match_partial_specification(draw: Draw):
    table, existing = draw.table_with_partitions()
    address = draw.address(table)
    values = [value if draw.chance(0.7) else "" for value in draw.one(*existing).values]
    values = draw.twisted_values(values)
    if not draw.twist:
        values = values[: draw.random.randint(1, len(values))]
    elif draw.twist == "no_values":
        values = []
    args = (*address, values, draw.limit())
    forms = {
        "get_partitions_ps": args,
        "get_partitions_ps_with_auth": (*args, *_USER),
        "get_partitions_ps_with_auth_req": (
            hms.GetPartitionsPsWithAuthRequest("hive", *args, *_USER),
        ),
        "get_partition_names_ps": args,
        "get_partition_names_ps_req": (hms.GetPartitionNamesPsRequest("hive", *args),),
    }
    about = {"table": table, "partitions": existing, "values": values, "limit": args[-1]}
    return draw.call(forms, about=about)


@operation(
    "get_partitions_by_names",
    "get_partitions_by_names_req",
    faults=MISSING_TABLE,
    oddities=("no_partition", "too_few_values", "no_names"),
)
def get_partitions_by_names(draw: Draw):
    table, existing = draw.table_with_partitions()
    database, name = draw.address(table)
    rows = [partition.values for partition in draw.some(existing, 4)]
    rows.append(draw.twisted_values(rows[0]))
    names = [] if draw.twist == "no_names" else [samples.partition_name(table, row) for row in rows]
    request = hms.GetPartitionsByNamesRequest(draw.prefixed(database), name, names)
    return draw.call(
        {
            "get_partitions_by_names": (draw.prefixed(database), name, names),
            "get_partitions_by_names_req": (request,),
        }
    )


@operation("partition_name_to_vals", "partition_name_to_spec", oddities=("odd",) * 6)
def parse_partition_name(draw: Draw):
    table = draw.partitioned_table()
    name = samples.partition_name(table, samples.unused_values(draw, table))
    if draw.twist == "odd":
        name = draw.one(
            "", "no key", "K=V", "k=50%", "k=%zz", "k=a%2fb", "k=a/", "k=", "k=a=b", "k=1/k=2"
        )
    return draw.call({draw.method: (name,)})
