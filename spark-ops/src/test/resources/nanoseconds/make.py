"""Makes the samples in this folder: four events, of which three share a microsecond."""

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import feather

SECOND = 1_700_000_000 * 10**9
times = pa.array([SECOND + nanos for nanos in (900, 100, 500, 1100)], pa.timestamp("ns"))
events = pa.table({"user": [1] * 4, "time": times, "item": [1, 3, 2, 0]})
pq.write_table(events, "events.parquet")
pq.write_table(events, "int96.parquet", use_deprecated_int96_timestamps=True)
feather.write_feather(events, "events.arrow", compression="uncompressed")
