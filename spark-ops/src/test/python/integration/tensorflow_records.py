"""TensorFlow's side of test_tfrecord.py, which runs this in TensorFlow's environment.

It writes the rows of FOLDER/rows.pickle to FOLDER/theirs, and replaces them with the rows that
TensorFlow's parsers find in FOLDER/examples, FOLDER/sequences and FOLDER/structs.
"""

import pickle
import sys
from pathlib import Path
from typing import Any

import tensorflow as tf

Row = dict[str, Any]

FEATURES = {"id": tf.int64, "items": tf.int64, "weights": tf.float32, "tags": tf.string, "nothing": tf.float32}
FEATURE_LISTS = {"visits": tf.int64, "words": tf.string}


def feature(dtype: Any, values: Any) -> Any:
    kind = {tf.int64: "int64_list", tf.float32: "float_list", tf.string: "bytes_list"}[dtype]
    return tf.train.Feature(**{kind: {"value": values if isinstance(values, list) else [values]}})


def serialize(row: Row) -> Any:
    features = {name: feature(dtype, row[name]) for name, dtype in FEATURES.items() if row[name] is not None}
    lists = {
        name: {"feature": [feature(dtype, step) for step in row[name]]}
        for name, dtype in FEATURE_LISTS.items()
        if row[name] is not None
    }
    if not lists:
        return tf.train.Example(features={"feature": features}).SerializeToString()
    return tf.train.SequenceExample(
        context={"feature": features}, feature_lists={"feature_list": lists}
    ).SerializeToString()


def write(file: Path, compression: str, rows: list[Row]) -> None:
    with tf.io.TFRecordWriter(str(file), compression) as writer:
        for row in rows:
            writer.write(serialize(row))


def read(folder: Path, sequences: bool) -> list[Row]:
    files = sorted(str(file) for file in folder.glob("part-*"))
    records = [record.numpy() for record in tf.data.TFRecordDataset(files, "GZIP" if sequences else "")]
    features = {name: tf.io.RaggedFeature(dtype) for name, dtype in FEATURES.items()}
    if sequences:
        lists = {name: tf.io.RaggedFeature(dtype) for name, dtype in FEATURE_LISTS.items()}
        context, steps, _ = tf.io.parse_sequence_example(records, features, lists)
        tensors = context | steps
    else:
        tensors = tf.io.parse_example(records, features)
    columns = {name: tensor.to_list() for name, tensor in tensors.items()}
    rows = []
    for index, record in enumerate(records):
        # Tensors do not tell an absent feature from an empty one.
        message = tf.train.SequenceExample.FromString(record)
        present = {*message.context.feature, *message.feature_lists.feature_list}
        row = {name: values[index] if name in present else None for name, values in columns.items()}
        if message.context.feature["nothing"].WhichOneof("kind") != "float_list":
            raise SystemExit(f"The empty list of record {index} has lost its kind.")
        rows.append(row | {"id": columns["id"][index][0]})
    return rows


def read_structs(folder: Path) -> list[Row]:
    records = [record.numpy() for record in tf.data.TFRecordDataset([str(file) for file in folder.glob("part-*")])]
    context, steps, _ = tf.io.parse_sequence_example(
        records,
        {
            "id": tf.io.FixedLenFeature([], tf.int64),
            "examples.target.item": tf.io.RaggedFeature(tf.int64),
            "examples.target.page": tf.io.RaggedFeature(tf.string),
        },
        {"examples.history.item": tf.io.RaggedFeature(tf.int64)},
    )
    ids = context.pop("id").numpy().tolist()
    columns = {name: tensor.to_list() for name, tensor in (context | steps).items()} | {"id": ids}
    return [{name: values[index] for name, values in columns.items()} for index in range(len(records))]


def main(folder: Path) -> None:
    exchange = folder / "rows.pickle"
    rows = pickle.loads(exchange.read_bytes())
    (folder / "theirs").mkdir()
    write(folder / "theirs" / "plain.tfrecord", "", rows[::2])
    write(folder / "theirs" / "gzip-without-saying-so.tfrecord", "GZIP", rows[1::2])
    found = read(folder / "examples", False), read(folder / "sequences", True), read_structs(folder / "structs")
    exchange.write_bytes(pickle.dumps(found))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
