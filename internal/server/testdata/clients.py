"""Uses the server at the given port through PyHive, SQLAlchemy and impyla."""

import datetime
import decimal
import sys

import sqlalchemy
from impala import dbapi as impyla
from impala.error import HiveServer2Error
from pyhive import exc, hive
from TCLIService.ttypes import TOperationState

PORT, ENDLESS = int(sys.argv[1]), sys.argv[2]
ROW = (True, 1, 2, 3, 4, 0.1, 0.5, decimal.Decimal("1.50"), "é", b"AB", datetime.datetime(2024, 2, 29, 8, 0, 0, 500000), "[1]")
COLUMNS = "a, b, c, d, e, f, g, h, i, k, m, n"


def expect_failure(run, kind, text):
    try:
        run()
    except kind as error:
        assert text in str(error), error
    else:
        raise AssertionError(f"no error with {text}")


for auth in ("NONE", "NOSASL"):
    cursor = hive.connect("127.0.0.1", PORT, auth=auth, username="ann").cursor()
    cursor.execute(f"SELECT {COLUMNS} FROM typed ORDER BY d NULLS LAST")
    assert cursor.fetchall() == [ROW, (None,) * len(ROW)]
cursor.execute("CREATE TABLE words (word STRING)")
cursor.execute("INSERT INTO words VALUES (%s)", ("it's",))
expect_failure(lambda: cursor.execute("SELECT * FROM gone"), exc.OperationalError, "Table not found gone")
cursor.execute(ENDLESS, async_=True)
cursor.cancel()
assert cursor.poll().operationState == TOperationState.CANCELED_STATE

engine = sqlalchemy.create_engine(f"hive://ann@127.0.0.1:{PORT}/default")
inspector = sqlalchemy.inspect(engine)
assert "words" in inspector.get_table_names()
assert [column["name"] for column in inspector.get_columns("words")] == ["word"]
assert not inspector.has_table("gone")
with engine.connect() as connection:
    words = sqlalchemy.Table("words", sqlalchemy.MetaData(), autoload_with=engine)
    assert connection.execute(sqlalchemy.select(words)).fetchall() == [("it's",)]

cursor = impyla.connect("127.0.0.1", PORT, auth_mechanism="PLAIN", user="ann", password="made-up").cursor()
assert cursor.table_exists("words")
cursor.execute("INSERT INTO words VALUES ('more')")
cursor.execute(f"SELECT {COLUMNS} FROM typed ORDER BY d NULLS LAST")
assert cursor.fetchall() == [(*ROW[:-1], b"[1]"), (None,) * len(ROW)]  # it leaves nested values as bytes
expect_failure(lambda: cursor.execute("SELEC 1"), HiveServer2Error, "ParseException")
cursor.execute_async(ENDLESS)
cursor.cancel_operation(reset_state=False)
assert cursor.status() == "CANCELED_STATE"
print("done")
