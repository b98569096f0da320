"""usage: run_sql.py duckdb|spark STATEMENT...

Prints a line of JSON for each statement: its rows, as objects.
"""

import json
import sys
from collections.abc import Callable

type Engine = Callable[[str], list[dict[str, object]]]


def duckdb_engine() -> Engine:
    import duckdb

    connection = duckdb.connect(config={"autoinstall_known_extensions": False})

    def run(statement: str) -> list[dict[str, object]]:
        result = connection.execute(statement)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row)) for row in result.fetchall()]

    return run


def spark_engine() -> Engine:
    from pyspark.sql import SparkSession

    session = (
        SparkSession.builder.master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .config("spark.ui.showConsoleProgress", "false")
        .config("spark.sql.shuffle.partitions", "2")
        .getOrCreate()
    )
    return lambda statement: [row.asDict() for row in session.sql(statement).collect()]


run = {"duckdb": duckdb_engine, "spark": spark_engine}[sys.argv[1]]()
for statement in sys.argv[2:]:
    print(json.dumps(run(statement), default=float))
