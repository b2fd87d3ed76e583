"""Makes the sample files of other writers in this folder."""

import decimal
import uuid

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

NANOS = [1_000_000_001_999, None, -1]
point = pa.struct([("at", pa.timestamp("ns")), ("name", pa.string()), ("wait", pa.duration("ms"))])
types = {
    "id": pa.array([1, 2, 3]),
    "local": pa.array(NANOS, pa.timestamp("ns")),
    "zoned": pa.array(NANOS, pa.timestamp("ns", "UTC")),
    "points": pa.array([[{"at": 2000, "name": "a", "wait": 3}, None], [], None], pa.list_(point)),
    "waits": pa.array([[("k", 7)], None, []], pa.map_(pa.string(), pa.duration("s"))),
    "wait": pa.array([5000, None, -2000], pa.duration("ns")),
    "clock": pa.array([1500, None, 0], pa.time32("ms")),
    "half": pa.array(np.array([1.5, -0.25, 65504], np.float16)),
    "halves": pa.ListArray.from_arrays([0, 2, 2, 3], pa.array(np.array([0.5, 2, 3], np.float16))),
    "u8": pa.array([255, 0, None], pa.uint8()),
    "u32": pa.array([[2**32 - 1], None, []], pa.list_(pa.uint32())),
    "u64": pa.array([2**64 - 1, 1, None], pa.uint64()),
    "uuid": pa.array([uuid.UUID(int=1).bytes, None, None], pa.uuid()),
    "wide": pa.array([decimal.Decimal(7), decimal.Decimal(10**45), None], pa.decimal256(50, 0)),
}
pq.write_table(pa.table(types), "types.parquet", row_group_size=2, write_statistics=["id", "local", "wait"])
pq.write_table(pa.table(types).select(["id", "zoned"]), "int96.parquet", use_deprecated_int96_timestamps=True)
pq.write_table(pa.table(types).select(["id"]), "brotli.parquet", compression="brotli")

rows = pa.table({"id": range(300), "x": [i / 4 for i in range(300)], "xs": [[i, None] for i in range(300)]})
pq.write_table(
    rows,
    "split.parquet",
    use_dictionary=False,
    column_encoding="BYTE_STREAM_SPLIT",
    max_rows_per_page=50,
    write_page_index=True,
)
duckdb.sql(
    """COPY (SELECT i id, i / 4 x, [i / 2, NULL] xs, [i, -i] ids, ['word' || i] words, to_hours(i) AS wait,
                    to_months(i::int) AS months FROM range(300) t(i))
       TO 'duckdb-v2.parquet' (parquet_version v2, compression zstd)"""
)
