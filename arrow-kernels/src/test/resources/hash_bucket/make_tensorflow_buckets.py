"""Prints tensorflow.txt: TensorFlow's bucket for each prefix, 0 to 199 bytes long, of one byte string."""

import tensorflow as tf

TEXT = bytes((position * 151 + 200) % 256 for position in range(200))

for bucket in tf.strings.to_hash_bucket_fast([TEXT[:length] for length in range(200)], 2**63 - 1):
    print(int(bucket))
